//! The server's `handle`, through `sequence`.

use agentsmap_code::chain::{self, Combinator};
use agentsmap_code::lookup::{Lookup, Space};
use agentsmap_db::{File, Part};
use agentsmap_protocol::Middleware;

use super::config::{self, PACKAGE};
use crate::Db;

const SEQUENCE: Combinator = Combinator { package: PACKAGE, name: "sequence", is_variadic: true };

#[salsa::tracked]
pub(super) fn handles(db: &dyn Db, root: File) -> Part<Middleware> {
    Part::of(|notes| {
        let Some(file) = config::config(db, root).server_hooks else { return Vec::new() };
        chain::exported(db, file, "handle", SEQUENCE, notes)
    })
}

/// The file whose `reroute` may send a URL to another route.
pub(super) fn rerouter(db: &dyn Db, root: File) -> Option<File> {
    let exports_it = |file: &File| {
        Lookup::new(db, *file).export(*file, "reroute", Space::Value).known().is_some()
    };
    config::config(db, root).universal_hooks.filter(exports_it)
}
