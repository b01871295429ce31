//! Finding files below a folder.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::{Db, File, Kind};

/// Each regular file below `folder`, as Bun's glob finds them: without links and dot-files.
/// `enter` chooses the folders. Sorted by name within each folder.
pub fn files_below(db: &dyn Db, folder: File, enter: &dyn Fn(File) -> bool) -> Vec<File> {
    let mut found = Vec::new();
    let mut folders = vec![folder];
    while let Some(folder) = folders.pop() {
        let (files, children) = visible(db, folder);
        found.extend(files);
        folders.extend(children.iter().rev().filter(|child| enter(**child)));
    }
    found
}

/// Each file below `top`, with its path from there, following links but no cycle. Files and folders
/// whose names `skips` takes are left out.
pub fn through_links(db: &dyn Db, top: File, skips: &dyn Fn(&str) -> bool) -> Vec<(String, File)> {
    let (mut found, mut folders) = (Vec::new(), vec![(String::new(), top, Vec::new())]);
    while let Some((prefix, folder, mut above)) = folders.pop() {
        above.push(folder);
        for entry in folder.entries(db).iter().filter(|entry| !skips(&entry.name)) {
            let path = format!("{prefix}{}", entry.name);
            let (mut real, mut kind) = (folder.child(db, &entry.name), &entry.kind);
            if let Kind::Link(_) = kind {
                real = File::behind(db, real.path(db));
                kind = real.kind(db);
            }
            match kind {
                Kind::File => found.push((path, real)),
                Kind::Folder if !above.contains(&real) => {
                    folders.push((path + "/", real, above.clone()));
                }
                _ => {}
            }
        }
    }
    found
}

/// Lists the files and folders in `folder` without dot-files, so that an editor's swap file
/// invalidates nothing.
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
pub fn is_ignored(db: &dyn Db, top: &Path, path: &Path, is_folder: bool) -> bool {
    let folders = path.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
    folders
        .filter_map(|folder| gitignore(db, File::at(db, folder)).as_ref())
        .map(|rules| rules.matched(path, is_folder))
        .find(|verdict| !verdict.is_none())
        .is_some_and(|verdict| verdict.is_ignore())
}

/// Whether a `.gitignore` from `top` down names `path` or a folder above it.
pub fn is_within_ignored(db: &dyn Db, top: &Path, path: &Path, is_folder: bool) -> bool {
    let mut parts = path.ancestors().take_while(|part| part.starts_with(top) && *part != top);
    parts.any(|part| is_ignored(db, top, part, is_folder || part != path))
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
