//! The URLconfs that come with Django and DRF.

use agentsmap_db::{File, Place};
use agentsmap_python::machine::Text;

use super::classes::View;
use super::reader::Reader;
use super::spelling::Prefix;

/// Each pattern of `django.contrib.auth.urls`, with its view. DRF's own URLconf has the first two.
const ACCOUNTS: [(&str, &str); 8] = [
    ("login/", "LoginView"),
    ("logout/", "LogoutView"),
    ("password_change/", "PasswordChangeView"),
    ("password_change/done/", "PasswordChangeDoneView"),
    ("password_reset/", "PasswordResetView"),
    ("password_reset/done/", "PasswordResetDoneView"),
    ("reset/<uidb64>/<token>/", "PasswordResetConfirmView"),
    ("reset/done/", "PasswordResetCompleteView"),
];

impl Reader<'_> {
    /// `module` is in an installed package, and `file` includes it.
    pub fn read_shipped(&mut self, module: &str, prefix: &Prefix, file: File) {
        let at = Place::start(file);
        let patterns = match module {
            "django.contrib.auth.urls" => &ACCOUNTS[..],
            "rest_framework.urls" => &ACCOUNTS[..2],
            "django.conf.urls.i18n" => {
                let view = self.machine.make_installed("django.views.i18n.set_language");
                let endpoints = self.endpoints(view, &at);
                return self.add_routes(&prefix.then(&Text::plain("setlang/"), false), endpoints);
            }
            _ => {
                return self
                    .site
                    .table
                    .doubt(file, format!("`{module}` adds routes from a package"));
            }
        };
        for (pattern, name) in patterns {
            let class = self.machine.make_installed(&format!("django.contrib.auth.views.{name}"));
            let endpoints = self.of_class(&View::of(class), &at);
            self.add_routes(&prefix.then(&Text::plain(*pattern), false), endpoints);
        }
    }
}
