//! `onRequest`, in the order of its `sequence`.

use agentsmap_code::chain::{self, Combinator};
use agentsmap_code::{calls, with_imports};
use agentsmap_db::{File, Part, ignored, project};
use agentsmap_packages as packages;
use agentsmap_protocol::Middleware;

use super::config::config;
use crate::prose::prose;
use crate::{Db, Prose};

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

/// A sentence for each file that may serve a request from elsewhere than `pages/`.
#[salsa::tracked]
pub(super) fn reroutes(db: &dyn Db, root: File) -> Vec<Prose> {
    let name = |file: File| Prose::path(db, root, file);
    let rewriter = file(db, root).filter(|file| {
        let mut files = with_imports(db, vec![*file]).into_iter();
        files.any(|file| !calls::named(db, file, &["rewrite"]).is_empty())
    });
    // Since version 7, this file takes every request first.
    let entry = project::first_file(
        db,
        config(db, root).src,
        &["fetch.ts", "fetch.js", "fetch.mts", "fetch.mjs"],
    )
    .filter(|_| packages::major_version(db, root, "astro").is_none_or(|major| major >= 7));
    let rewriter = rewriter
        .map(|it| prose![name(it), " rewrites paths, so a file's path may not be its URL."]);
    rewriter
        .into_iter()
        .chain(entry.map(|it| prose![name(it), " may serve further routes."]))
        .collect()
}

#[salsa::tracked(returns(copy))]
pub(super) fn file(db: &dyn Db, root: File) -> Option<File> {
    let src = config(db, root).src.path(db);
    let stems = [src.join("middleware"), src.join("middleware").join("index")];
    let paths = stems.iter().flat_map(|stem| EXTENSIONS.iter().map(|it| stem.with_extension(it)));
    paths.map(|path| File::behind(db, &path)).find(|file| ignored::is_shared_file(db, *file))
}
