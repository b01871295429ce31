//! How far up from its root a project reaches.

use std::path::PathBuf;

use super::folders::{holds, upwards};
use super::input::{ecosystems, root};
use crate::store::{Db, File};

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
    let may_be_root =
        |folder: &File| ecosystems(db).iter().any(|it| (it.may_be_workspace_root)(db, *folder));
    let monorepo = upwards(db, top.path(db)).filter(may_be_root).last();
    monorepo.unwrap_or(top).path(db).to_path_buf()
}

/// `None` at the [`outermost`] folder.
pub fn parent(db: &dyn Db, folder: File) -> Option<File> {
    let parent = folder.path(db).parent().filter(|parent| parent.starts_with(outermost(db)))?;
    Some(File::at(db, parent))
}
