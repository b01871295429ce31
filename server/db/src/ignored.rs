//! What git ignores. Unless git also tracks it, other clones lack it, so it is not part of the
//! project.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::{Db, Entry, File, Kind, checkout, project};

/// Whether git ignores the path or a folder above it, and tracks nothing there.
pub fn is_local(db: &dyn Db, file: File, is_folder: bool) -> bool {
    is_matched(db, file, is_folder) && checkout::is_tracked(db, file) != Some(true)
}

/// Whether it is a file, and not a [local](is_local) one.
pub fn is_shared_file(db: &dyn Db, file: File) -> bool {
    file.is_file(db) && !is_local(db, file, false)
}

/// The entries of `folder` that are not [local](is_local).
pub fn shared_entries(db: &dyn Db, folder: File) -> impl Iterator<Item = &Entry> {
    folder.entries(db).iter().filter(move |entry| {
        !is_local(db, folder.child(db, &entry.name), entry.kind == Kind::Folder)
    })
}

fn is_matched(db: &dyn Db, file: File, is_folder: bool) -> bool {
    #[salsa::tracked(returns(copy))]
    fn is_matched_folder(db: &dyn Db, folder: File) -> bool {
        is_matched(db, folder, true)
    }
    let (top, path) = (first_folder(db), file.path(db));
    if path == top || !path.starts_with(top) {
        return false;
    }
    let excludes = || excludes(db).as_ref().filter(|_| top == project::top(db));
    is_matched_folder(db, File::at(db, file.folder(db)))
        || verdict(db, top, path, is_folder)
            .or_else(|| verdict_of(excludes()?, path, is_folder))
            .unwrap_or(false)
}

/// The highest folder whose rules apply. A project that the repository around it ignores as a whole,
/// as one of dot-files does with `*`, has only its own.
#[salsa::tracked(returns(deref))]
fn first_folder(db: &dyn Db) -> std::path::PathBuf {
    let (top, root) = (project::outermost(db), project::root(db));
    let is_named = |folder: &&Path| {
        verdict(db, top, folder, true)
            .or_else(|| verdict_of(excludes(db).as_ref()?, folder, true))
            .unwrap_or(false)
    };
    let mut between = root.ancestors().take_while(|it| it.starts_with(top) && *it != top);
    let is_apart = between.any(|it| is_named(&it))
        && checkout::is_tracked(db, File::at(db, root)) != Some(true);
    if is_apart { root } else { top }.to_path_buf()
}

/// Whether a `.gitignore` from `top` down names `path` itself, whether or not git tracks it.
pub fn is_named(db: &dyn Db, top: &Path, path: &Path, is_folder: bool) -> bool {
    verdict(db, top, path, is_folder).unwrap_or(false)
}

/// The same, for `path` or a folder above it.
pub fn is_within_named(db: &dyn Db, top: &Path, path: &Path, is_folder: bool) -> bool {
    let mut parts = path.ancestors().take_while(|part| part.starts_with(top) && *part != top);
    parts.any(|part| is_named(db, top, part, is_folder || part != path))
}

/// The nearest `.gitignore` that has a rule for `path` decides.
fn verdict(db: &dyn Db, top: &Path, path: &Path, is_folder: bool) -> Option<bool> {
    let folders = path.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
    folders
        .filter_map(|folder| gitignore(db, File::at(db, folder)).as_ref())
        .find_map(|rules| verdict_of(rules, path, is_folder))
}

fn verdict_of(rules: &Gitignore, path: &Path, is_folder: bool) -> Option<bool> {
    let found = rules.matched(path, is_folder);
    (!found.is_none()).then(|| found.is_ignore())
}

#[salsa::tracked(no_eq)]
fn gitignore(db: &dyn Db, folder: File) -> Option<Gitignore> {
    rules(folder.path(db), folder.child(db, ".gitignore").text(db)?)
}

#[salsa::tracked(no_eq)]
fn excludes(db: &dyn Db) -> Option<Gitignore> {
    // This query keeps a change to git's index from reaching those that use the rules.
    #[salsa::tracked]
    fn lines(db: &dyn Db) -> String {
        checkout::of_project(db).map(|it| it.excludes.clone()).unwrap_or_default()
    }
    rules(project::top(db), lines(db))
}

fn rules(folder: &Path, text: &str) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(folder);
    for line in text.lines() {
        // Git skips a pattern that it cannot read, too.
        builder.add_line(None, line).ok();
    }
    builder.build().ok()
}
