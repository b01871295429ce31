//! Finding files below a folder.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{File, Kind};
use crate::database::Db;

/// Each regular file below `folder`, as Bun's glob finds them: without links and dot-files.
/// `enter` chooses the folders. Sorted by name within each folder.
pub(crate) fn files_below(db: &dyn Db, folder: File, enter: &dyn Fn(File) -> bool) -> Vec<File> {
    let mut found = Vec::new();
    let mut folders = vec![folder];
    while let Some(folder) = folders.pop() {
        let (files, children) = visible(db, folder);
        found.extend(files);
        folders.extend(children.iter().rev().filter(|child| enter(**child)));
    }
    found
}

/// The files and the folders in `folder`. A dot-file that comes and goes, such as an editor's,
/// leaves this equal.
#[salsa::tracked]
fn visible(db: &dyn Db, folder: File) -> (Vec<File>, Vec<File>) {
    let of_kind = |kind: Kind| {
        let entries = folder.entries(db).iter();
        let shown =
            entries.filter(|entry| !entry.name.starts_with('.') && entry.name != "node_modules");
        shown
            .filter(|entry| entry.kind == kind)
            .map(|entry| folder.child(db, &entry.name))
            .collect()
    };
    (of_kind(Kind::File), of_kind(Kind::Folder))
}

/// Whether a `.gitignore` from `top` down names `path` itself. Personal ignore files are left out,
/// because they differ between checkouts.
pub(crate) fn is_ignored(db: &dyn Db, top: &Path, path: &Path, is_folder: bool) -> bool {
    let folders = path.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
    folders
        .filter_map(|folder| gitignore(db, File::at(db, folder)).as_ref())
        .map(|rules| rules.matched(path, is_folder))
        .find(|verdict| !verdict.is_none())
        .is_some_and(|verdict| verdict.is_ignore())
}

#[salsa::tracked(no_eq)]
fn gitignore(db: &dyn Db, folder: File) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(folder.path(db));
    for line in folder.child(db, ".gitignore").text(db)?.lines() {
        // Git skips a pattern that it cannot read, too.
        builder.add_line(None, line).ok();
    }
    builder.build().ok()
}
