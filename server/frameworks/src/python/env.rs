//! The env vars of a Python app.

use agentsmap_code::env::catalog::Catalog;
use agentsmap_db::File;
use agentsmap_python::machine::{Arguments, Machine, Value};

use crate::Db;

#[salsa::tracked]
pub(crate) fn catalog(_db: &dyn Db, _root: File) -> Catalog {
    Catalog::default()
}

/// The variable that a call of a library reads, and its default.
pub(super) fn read_by_library(
    _: &Machine<'_>,
    _callee: Value,
    _: &Arguments<'_>,
) -> Option<(String, Value)> {
    None
}
