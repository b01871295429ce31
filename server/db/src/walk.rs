//! Finding files below a folder.

use crate::{Db, File, Kind, ignored, project};

/// Each regular file of the project below `folder`, as Bun's glob finds them: without links and
/// dot-files. `enter` chooses the folders. Sorted by name within each folder.
pub fn files_below(db: &dyn Db, folder: File, enter: &dyn Fn(File) -> bool) -> Vec<File> {
    below(folder, enter, |folder| shared(db, folder))
}

/// The same, with the files that git ignores.
pub fn local_and_shared_below(db: &dyn Db, folder: File) -> Vec<File> {
    below(folder, &|_| true, |folder| visible(db, folder))
}

fn below<'db>(
    folder: File,
    enter: &dyn Fn(File) -> bool,
    list: impl Fn(File) -> &'db (Vec<File>, Vec<File>),
) -> Vec<File> {
    let mut found = Vec::new();
    let mut folders = vec![folder];
    while let Some(folder) = folders.pop() {
        let (files, children) = list(folder);
        found.extend(files);
        folders.extend(children.iter().rev().filter(|child| enter(**child)));
    }
    found
}

/// Each file of the project below `top`, with its path from there, following links but no cycle.
/// Files and folders whose names `skips` takes are left out.
pub fn through_links(db: &dyn Db, top: File, skips: &dyn Fn(&str) -> bool) -> Vec<(String, File)> {
    let (mut found, mut folders) = (Vec::new(), vec![(String::new(), top, Vec::new())]);
    while let Some((prefix, folder, mut above)) = folders.pop() {
        above.push(folder);
        for entry in ignored::shared_entries(db, folder).filter(|entry| !skips(&entry.name)) {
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

#[salsa::tracked]
fn shared(db: &dyn Db, folder: File) -> (Vec<File>, Vec<File>) {
    let (mut files, mut folders) = visible(db, folder).clone();
    files.retain(|file| !ignored::is_local(db, *file, false));
    folders.retain(|folder| !ignored::is_local(db, *folder, true));
    (files, folders)
}

/// Lists the files and folders in `folder` without dot-files, so that an editor's swap file
/// invalidates nothing.
#[salsa::tracked]
fn visible(db: &dyn Db, folder: File) -> (Vec<File>, Vec<File>) {
    let of_kind = |kind: Kind| {
        let entries = folder.entries(db).iter();
        let shown = entries.filter(|entry| {
            !entry.name.starts_with('.') && !project::is_installed_folder(db, &entry.name)
        });
        shown
            .filter(|entry| entry.kind == kind)
            .map(|entry| folder.child(db, &entry.name))
            .collect()
    };
    (of_kind(Kind::File), of_kind(Kind::Folder))
}
