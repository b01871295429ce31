//! FastAPI.

mod dependencies;
mod routers;

use agentsmap_db::File;
use agentsmap_python::machine::Setup;

use crate::python::SETUP;
use crate::python::servers::{Dialect, has_set_up};
use crate::servers::Order;

pub(super) static FASTAPI: Dialect = Dialect {
    title: "FastAPI",
    key: "fastapi",
    packages: &["fastapi"],
    order: Order::FirstAdded,
    setup: Setup {
        matters,
        ignored_keywords: &[
            "description",
            "openapi_extra",
            "response_class",
            "response_model",
            "responses",
            "summary",
            "tags",
        ],
        ..SETUP
    },
    registrars: &["add_api_route", "add_route", "include_router"],
    route_holders: &["prefix", "routes", "route_class", "user_middleware"],
    guard_holders: &["add_api_route", "api_route", "dependencies", "dependency_overrides"],
    bystanders: &["dishka", "fastapi", "fastapi_pagination", "slowapi", "starlette"],
    make: routers::make,
    read: routers::read,
    join: |prefix, path| format!("{prefix}{path}"),
    brackets: ['{', '}'],
    parameter: |inside| match inside.split_once(':') {
        Some((_, "path")) => ("*?".to_owned(), true),
        Some((name, kind)) => (format!(":{name}"), kind == "str"),
        None => (format!(":{inside}"), true),
    },
};

#[salsa::tracked(returns(copy))]
fn matters(db: &dyn agentsmap_db::Db, file: File) -> bool {
    let phrases = [
        "FastAPI(",
        "APIRouter(",
        ".include_router(",
        "_route(",
        ".mount(",
        ".add_middleware(",
        ".middleware(",
        ".dependency_overrides",
        "outer.dependencies",
        "outer.routes",
        "app.routes",
    ];
    has_set_up(db, file, "fastapi set-up", &phrases)
}
