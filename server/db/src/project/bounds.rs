//! How far up from its root a project reaches.

use std::path::PathBuf;

use super::folders::{holds, upwards};
use super::input::root;
use crate::store::{Db, File};
use crate::workspace;

/// The top of the git repository, else the root.
#[salsa::tracked(returns(deref))]
pub fn top(db: &dyn Db) -> PathBuf {
    let top = upwards(db, root(db)).last().filter(|top| holds(db, *top, ".git"));
    top.map_or(root(db), |top| top.path(db)).to_path_buf()
}

/// The top of the git repository, else of the monorepo, else the root. Unlike the root, it is the
/// same wherever in a monorepo a command runs.
#[salsa::tracked(returns(deref))]
pub fn outermost(db: &dyn Db) -> PathBuf {
    let top = File::at(db, top(db));
    let monorepo = upwards(db, top.path(db)).filter(|it| workspace::may_be_root(db, *it)).last();
    monorepo.unwrap_or(top).path(db).to_path_buf()
}

/// `None` at the [`outermost`] folder.
pub fn parent(db: &dyn Db, folder: File) -> Option<File> {
    let parent = folder.path(db).parent().filter(|parent| parent.starts_with(outermost(db)))?;
    Some(File::at(db, parent))
}
