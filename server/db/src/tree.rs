//! The folders that a project's authors keep: none that is ignored, installed or built, and no
//! other checkout.

use crate::{Db, File, Kind, ignored, project};

/// The walk stops after this many folders, since the project is then more likely a home folder.
const MAX_FOLDERS: usize = 10_000;

/// The folders that tools fill, whether or not git ignores them.
const BUILT: &[&str] =
    &["__pycache__", "build", "coverage", "dist", "out", "target", "temp", "tmp", "vendor", "venv"];
/// The dot-folders that people write in.
const KEPT: &[&str] = &[
    ".agents",
    ".circleci",
    ".claude",
    ".cursor",
    ".devcontainer",
    ".github",
    ".husky",
    ".storybook",
    ".vscode",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tree {
    /// Shallow ones first.
    pub folders: Vec<File>,
    pub is_complete: bool,
}

#[salsa::tracked]
pub fn tree(db: &dyn Db, root: File) -> Tree {
    let _span = tracing::info_span!("walk").entered();
    let (mut folders, mut next) = (vec![root], 0);
    while let Some(&folder) = folders.get(next).filter(|_| folders.len() <= MAX_FOLDERS) {
        folders.extend(subfolders(db, folder));
        next += 1;
    }
    let is_complete = next == folders.len();
    folders.truncate(next);
    Tree { folders, is_complete }
}

/// Whether a folder below `root` cannot be listed, and so may hold anything.
#[salsa::tracked(returns(copy))]
pub fn has_closed_folder(db: &dyn Db, root: File) -> bool {
    tree(db, root).folders.iter().any(|folder| folder.listing(db).is_err())
}

/// Each file below `root` with one of these names.
pub fn files_named(db: &dyn Db, root: File, names: &[&str]) -> Vec<File> {
    let folders = tree(db, root).folders.iter();
    let found = folders.flat_map(|folder| {
        names.iter().filter(|name| has_entry(db, *folder, name)).map(|name| folder.child(db, name))
    });
    found.collect()
}

pub fn has_entry(db: &dyn Db, folder: File, name: &str) -> bool {
    folder.entries(db).binary_search_by(|entry| entry.name.as_str().cmp(name)).is_ok()
}

pub fn is_built(db: &dyn Db, name: &str) -> bool {
    BUILT.contains(&name)
        || project::is_installed_folder(db, name)
        || db.is_generated(name)
        || (name.starts_with('.') && !KEPT.contains(&name))
}

#[salsa::tracked]
pub fn subfolders(db: &dyn Db, folder: File) -> Vec<File> {
    let entries = folder
        .entries(db)
        .iter()
        .filter(|entry| entry.kind == Kind::Folder && !is_built(db, &entry.name));
    let children = entries.map(|entry| folder.child(db, &entry.name));
    children
        .filter(|child| !ignored::is_local(db, *child, true))
        .filter(|child| !is_another_checkout(db, *child))
        .collect()
}

/// A clone or a linked worktree inside this repository. A submodule is part of the project.
fn is_another_checkout(db: &dyn Db, folder: File) -> bool {
    let top = File::at(db, project::top(db));
    let is_submodule = || {
        let path = project::in_app(db, top, folder.path(db));
        let listed = top.child(db, ".gitmodules").text(db).unwrap_or_default();
        listed.lines().any(|line| line.split_once('=').is_some_and(|(_, it)| it.trim() == path))
    };
    has_entry(db, folder, ".git") && project::holds(db, top, ".git") && !is_submodule()
}
