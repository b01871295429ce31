//! Flask, with Flask-RESTful and its fork Flask-RESTX.

mod routers;
mod views;

use agentsmap_db::File;
use agentsmap_python::machine::Setup;

use crate::python::SETUP;
use crate::python::servers::{Dialect, has_set_up};
use crate::servers::Order;

pub(super) static FLASK: Dialect = Dialect {
    title: "Flask",
    key: "flask",
    packages: &["flask"],
    order: Order::MostSpecific,
    setup: Setup { matters, ignored_keywords: &["description", "responses"], ..SETUP },
    registrars: &["add_namespace", "add_resource", "add_url_rule", "register_blueprint"],
    route_holders: &[
        "add_url_rule",
        "deferred_functions",
        "resources",
        "url_map",
        "url_prefix",
        "wsgi_app",
        "_register_view",
    ],
    guard_holders: &[
        "before_request_funcs",
        "decorators",
        "dispatch_request",
        "preprocess_request",
        "view_functions",
    ],
    bystanders: &[
        "flask",
        "flask_babel",
        "flask_bcrypt",
        "flask_caching",
        "flask_compress",
        "flask_cors",
        "flask_httpauth",
        "flask_jwt_extended",
        "flask_limiter",
        "flask_login",
        "flask_mail",
        "flask_marshmallow",
        "flask_migrate",
        "flask_moment",
        "flask_session",
        "flask_sqlalchemy",
        "flask_talisman",
        "flask_wtf",
    ],
    make: routers::make,
    read: routers::read,
    join: |prefix, path| match (prefix, path) {
        ("", one) | (one, "") => one.to_owned(),
        _ => format!("{}/{}", prefix.trim_end_matches('/'), path.trim_start_matches('/')),
    },
    brackets: ['<', '>'],
    parameter: |inside| match inside.rsplit_once(':') {
        Some(("path", _)) => ("*".to_owned(), true),
        Some((kind, name)) => (format!(":{name}"), kind == "string"),
        None => (format!(":{inside}"), true),
    },
};

#[salsa::tracked(returns(copy))]
fn matters(db: &dyn agentsmap_db::Db, file: File) -> bool {
    let phrases = [
        "Flask(",
        "Blueprint(",
        ".register_blueprint(",
        ".add_url_rule(",
        "_resource(",
        ".resource(",
        ".add_namespace(",
        ".before_request",
        ".before_app_request",
        "url_value_preprocessor",
        ".view_functions",
        ".wsgi_app",
    ];
    has_set_up(db, file, "flask set-up", &phrases)
}
