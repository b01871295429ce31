//! The server's `handle`, through `sequence`.

use agentsmap_protocol::{Middleware, Section};

use super::{PACKAGE, config};
use crate::code::chain::{Combinator, Link};
use crate::code::lookup::{Lookup, Meaning, Space};
use crate::database::Db;
use crate::inputs::File;
use crate::model::{Fact, Part, Place};
use crate::project;

const SEQUENCE: Combinator = Combinator { package: PACKAGE, name: "sequence", is_variadic: true };

#[salsa::tracked]
pub(super) fn handles(db: &dyn Db, root: File) -> Part<Middleware> {
    Part::of(|notes| {
        let Some(file) = config::config(db, root).server_hooks else { return Vec::new() };
        let lookup = Lookup::new(db, file);
        let links = match lookup.export(file, "handle", Space::Value) {
            Fact::Known((Meaning::Value(value), _)) => lookup.chain(value, SEQUENCE),
            Fact::Known((_, place)) => {
                vec![Link { name: Some("handle".to_owned()), summary: None, place }]
            }
            Fact::Unknown => vec![Link { name: None, summary: None, place: Place::start(file) }],
            Fact::Absent => Vec::new(),
        };
        notes.findings.extend(lookup.obstacles());
        let describe = |Link { name, summary, place }| {
            let file = project::relative(db, place.file).clone();
            if let Some(name) = &name {
                notes.define(Section::Middleware, name, place);
            }
            Middleware { name, file, summary, plugin: None, matcher: None }
        };
        links.into_iter().map(describe).collect()
    })
}

/// The file whose `reroute` may send a URL to another route.
pub(super) fn rerouter(db: &dyn Db, root: File) -> Option<File> {
    let exports_it = |file: &File| {
        Lookup::new(db, *file).export(*file, "reroute", Space::Value).known().is_some()
    };
    config::config(db, root).universal_hooks.filter(exports_it)
}
