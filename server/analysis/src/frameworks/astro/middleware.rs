//! `onRequest`, in the order of its `sequence`.

use agentsmap_protocol::{Middleware, Section};

use super::config::config;
use crate::code::chain::{Combinator, Link};
use crate::code::lookup::{Lookup, Meaning, Space};
use crate::database::Db;
use crate::inputs::File;
use crate::model::{Fact, Part, Place};
use crate::project;

const SEQUENCE: Combinator = Combinator { package: "astro", name: "sequence", is_variadic: true };
/// In Vite's order.
const EXTENSIONS: &[&str] = &["mjs", "js", "mts", "ts", "jsx", "tsx"];

#[salsa::tracked]
pub(super) fn middleware(db: &dyn Db, root: File) -> Part<Middleware> {
    Part::of(|notes| {
        let Some(file) = file(db, root) else { return Vec::new() };
        let lookup = Lookup::new(db, file);
        let links = match lookup.export(file, "onRequest", Space::Value) {
            Fact::Known((Meaning::Value(value), _)) => lookup.chain(value, SEQUENCE),
            Fact::Known((_, place)) => {
                vec![Link { name: Some("onRequest".to_owned()), summary: None, place }]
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

#[salsa::tracked(returns(copy))]
pub(super) fn file(db: &dyn Db, root: File) -> Option<File> {
    let src = config(db, root).src.path(db);
    let stems = [src.join("middleware"), src.join("middleware").join("index")];
    let paths = stems.iter().flat_map(|stem| EXTENSIONS.iter().map(|it| stem.with_extension(it)));
    paths.map(|path| File::behind(db, &path)).find(|file| file.is_file(db))
}
