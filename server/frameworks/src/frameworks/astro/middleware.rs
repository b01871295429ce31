//! `onRequest`, in the order of its `sequence`.

use agentsmap_code::chain::{self, Combinator};
use agentsmap_db::{File, Part};
use agentsmap_protocol::Middleware;

use super::config::config;
use crate::Db;

const SEQUENCE: Combinator = Combinator { package: "astro", name: "sequence", is_variadic: true };
/// The extensions, in the order in which Vite tries them.
const EXTENSIONS: &[&str] = &["mjs", "js", "mts", "ts", "jsx", "tsx"];

#[salsa::tracked]
pub(super) fn middleware(db: &dyn Db, root: File) -> Part<Middleware> {
    Part::of(|notes| {
        let Some(file) = file(db, root) else { return Vec::new() };
        chain::exported(db, file, "onRequest", SEQUENCE, notes)
    })
}

#[salsa::tracked(returns(copy))]
pub(super) fn file(db: &dyn Db, root: File) -> Option<File> {
    let src = config(db, root).src.path(db);
    let stems = [src.join("middleware"), src.join("middleware").join("index")];
    let paths = stems.iter().flat_map(|stem| EXTENSIONS.iter().map(|it| stem.with_extension(it)));
    paths.map(|path| File::behind(db, &path)).find(|file| file.is_file(db))
}
