//! What may stand in a list of URL patterns.

use agentsmap_python::machine::{Machine, Value};

/// The opaque values that are understood among patterns.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Pattern { is_regex: bool },
    Include,
    Router(Value),
    Admin,
    Static,
    Suffixed,
    Translated,
}

impl Kind {
    pub fn of(machine: &Machine<'_>, value: Value) -> Option<Self> {
        if let Some((object, name)) = machine.member(value) {
            let is_admin =
                machine.lineage(object).iter().any(|it| machine.is(*it, "django", "AdminSite"));
            return (&*name == "urls").then_some(if is_admin {
                Self::Admin
            } else {
                Self::Router(object)
            });
        } else if machine.path(value) == Some("django.contrib.admin.site.urls") {
            return Some(Self::Admin);
        }
        let callee = machine.call_of(value)?.callee;
        if let Some((object, name)) = machine.member(callee) {
            return (&*name == "get_urls").then_some(Self::Router(object));
        }
        Some(
            match machine.name_in(callee, "django").or(machine.name_in(callee, "rest_framework"))? {
                "path" => Self::Pattern { is_regex: false },
                "re_path" | "url" => Self::Pattern { is_regex: true },
                "include" => Self::Include,
                "static" | "staticfiles_urlpatterns" => Self::Static,
                "format_suffix_patterns" => Self::Suffixed,
                "i18n_patterns" => Self::Translated,
                _ => return None,
            },
        )
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::Router(_) | Self::Static | Self::Suffixed | Self::Translated)
    }
}
