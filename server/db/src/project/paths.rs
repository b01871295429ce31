//! Paths as a user reads them: from the project's root, or from an app's folder.

use std::path::Path;

use agentsmap_protocol::RelativePath;

use super::bounds::outermost;
use super::input::root;
use crate::store::{Db, File};

/// What to sort a path by, so that the order does not depend on the root.
pub fn rank(db: &dyn Db, path: &RelativePath) -> RelativePath {
    match outermost(db) {
        top if top == root(db) => path.clone(),
        top => RelativePath::between(top, &path.under(root(db))),
    }
}

#[salsa::tracked]
pub fn relative(db: &dyn Db, file: File) -> RelativePath {
    RelativePath::between(root(db), file.path(db))
}

/// `path` from the folder of `app`.
pub fn in_app(db: &dyn Db, app: File, path: &Path) -> String {
    RelativePath::between(app.path(db), path).to_string()
}

/// `folder` from that of `app`, with a final `/`; empty if they are one.
pub fn prefix_in_app(db: &dyn Db, app: File, folder: &Path) -> String {
    match in_app(db, app, folder).as_str() {
        "." => String::new(),
        folder => format!("{folder}/"),
    }
}

/// Sorted, without repeats.
pub fn relative_set(db: &dyn Db, files: impl IntoIterator<Item = File>) -> Vec<RelativePath> {
    let paths: std::collections::BTreeSet<_> =
        files.into_iter().map(|file| relative(db, file)).collect();
    let mut paths: Vec<_> = paths.into_iter().cloned().collect();
    paths.sort_by_cached_key(|path| rank(db, path));
    paths
}
