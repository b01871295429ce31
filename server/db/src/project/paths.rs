//! Paths as a user reads them: from the project's root, or from an app's folder.

use std::path::Path;

use agentsmap_protocol::RelativePath;

use super::bounds::outermost;
use super::input::root;
use crate::store::{Db, File};

/// Returns a sort key for `path` that does not depend on where the project's root is.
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

/// Returns the path from `app` to `folder` with a final `/`, or nothing if they are the same.
pub fn prefix_in_app(db: &dyn Db, app: File, folder: &Path) -> String {
    match in_app(db, app, folder).as_str() {
        "." => String::new(),
        folder => format!("{folder}/"),
    }
}

/// Returns the files' paths from the root, sorted and without repeats.
pub fn relative_set(db: &dyn Db, files: impl IntoIterator<Item = File>) -> Vec<RelativePath> {
    let paths: std::collections::BTreeSet<_> =
        files.into_iter().map(|file| relative(db, file)).collect();
    let mut paths: Vec<_> = paths.into_iter().cloned().collect();
    paths.sort_by_cached_key(|path| rank(db, path));
    paths
}
