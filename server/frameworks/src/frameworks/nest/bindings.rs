//! Middleware, and the handlers that it runs before.

use agentsmap_code::machine::{Lazy, Text};
use agentsmap_code::usage::Use;
use agentsmap_protocol::Method;

use super::addresses::Address;
use super::controllers::Endpoint;
use super::patterns::{Share, is_catch_all, share};
use crate::servers::join;

/// One call of `forRoutes`, or of `use` with a path.
pub(super) struct Binding<'db> {
    /// Each with whether it is conditional. `None` is one without a name.
    pub middleware: Vec<(Option<Use>, bool)>,
    pub targets: Vec<Target>,
    pub excluded: Vec<Target>,
    pub at: Lazy<'db>,
}

/// Some requests, by their path and method.
#[derive(Clone)]
pub(super) struct Target {
    pub mount: Mount,
    pub method: Option<Method>,
    /// Whether `/a` also stands for `/a/b`.
    pub takes_below: Share,
    /// It is there under no condition, and means the same in each release of Nest.
    pub is_sure: bool,
}

#[derive(Clone)]
pub(super) enum Mount {
    /// A pattern for whole URLs.
    Url(Text),
    /// A pattern that gets the app's prefix as a route does.
    Routed(Address),
}

impl Binding<'_> {
    pub fn share(&self, endpoint: &Endpoint) -> Share {
        let most = |all: &[Target]| all.iter().map(|it| it.share(endpoint)).max();
        let excluded = most(&self.excluded).unwrap_or(Share::None);
        most(&self.targets).unwrap_or(Share::None).min(excluded.rest())
    }

    /// Whether it is meant for every request, whatever routes there are.
    pub fn is_app_wide(&self) -> bool {
        let is_wide = |it: &Target| match &it.mount {
            Mount::Routed(address) => is_catch_all(&address.path.text) && it.method.is_none(),
            Mount::Url(_) => false,
        };
        self.excluded.is_empty() && self.targets.iter().any(is_wide)
    }
}

impl Target {
    fn share(&self, endpoint: &Endpoint) -> Share {
        let of_methods = match (self.method, endpoint.method) {
            (None, _) => Share::All,
            (wanted, own) if wanted == own => Share::All,
            (_, None) | (Some(Method::Get), Some(Method::Head)) => Share::Some,
            _ => Share::None,
        };
        let of_paths = match &self.mount {
            Mount::Url(pattern) => self.compare(pattern, &endpoint.address.url),
            Mount::Routed(wanted) => self.routed_share(wanted, &endpoint.address),
        };
        of_methods.min(of_paths).min(if self.is_sure { Share::All } else { Share::Some })
    }

    fn routed_share(&self, wanted: &Address, own: &Address) -> Share {
        let is_plain = wanted.version.text.is_empty() && !wanted.is_by_header;
        if is_plain && is_catch_all(&wanted.path.text) {
            // Nest also mounts it on the prefix itself, and on each path that is left out of that.
            return match own.has_prefix {
                Share::All => Share::All,
                _ => self.compare(&wanted.path, &own.url),
            };
        }
        let inner = |it: &Address| join(&it.version, &it.path);
        if wanted.has_prefix == own.has_prefix && own.has_prefix != Share::Some {
            return self.compare(&inner(wanted), &inner(own));
        }
        // Only the newer releases follow a path across the border of the prefix.
        let across = self.compare(&inner(wanted), &inner(own)).min(Share::Some);
        across.max(self.compare(&wanted.url, &own.url))
    }

    fn compare(&self, pattern: &Text, route: &Text) -> Share {
        let below = share(&pattern.text, &route.text, true).min(self.takes_below);
        below.max(share(&pattern.text, &route.text, false))
    }
}
