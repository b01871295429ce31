//! Which files are the app's items, and which hold its other code.

use agentsmap_code as code;
use agentsmap_db::{File, project, walk};
use agentsmap_protocol::{RelativePath, Section};

use super::config;
use crate::{Db, reach};

/// The sections whose items are the files of a folder that has the section's name.
pub(super) const IN_FOLDERS: [Section; 5] =
    [Section::Routes, Section::Islands, Section::Agents, Section::Tools, Section::Jobs];

/// The files that Patties takes as items of `section`, whether or not git ignores them.
#[salsa::tracked]
pub(super) fn scan(db: &dyn Db, root: File, section: Section) -> Vec<File> {
    let extensions: &[&str] = match section {
        Section::Routes => &["ts", "tsx"],
        Section::Islands => &["tsx"],
        _ => &["ts"],
    };
    let mut files = walk::files_below(db, section_folder(db, root, section), &|_| true);
    files.retain(|file| {
        let (stem, extension) = file.name(db).rsplit_once('.').unwrap_or_default();
        extensions.contains(&extension) && !stem.starts_with('_') && !stem.ends_with(".test")
    });
    files
}

#[salsa::tracked(returns(copy))]
pub(super) fn section_folder(db: &dyn Db, root: File, section: Section) -> File {
    File::behind(db, &config::folders(db, root).app.path(db).join(section.key()))
}

/// A file's path below its section's folder, and its extension.
pub(super) fn stem_in_section(
    db: &dyn Db,
    root: File,
    section: Section,
    file: File,
) -> (String, String) {
    let path = RelativePath::between(section_folder(db, root, section).path(db), file.path(db));
    let (stem, extension) = path.as_str().rsplit_once('.').unwrap_or_default();
    (stem.to_owned(), extension.to_owned())
}

/// The app folder from the root, with a final `/`; empty if they are one.
#[salsa::tracked]
pub(super) fn app_prefix(db: &dyn Db, root: File) -> String {
    project::prefix_in_app(db, root, config::folders(db, root).app.path(db))
}

/// All of the app's code, with what it imports from elsewhere in the project.
#[salsa::tracked]
pub(super) fn reachable_sources(db: &dyn Db, root: File) -> Vec<File> {
    reach::with_imports(db, root, own_sources(db, root)).clone()
}

pub(super) fn own_sources(db: &dyn Db, root: File) -> Vec<File> {
    let items = IN_FOLDERS.iter().flat_map(|section| scan(db, root, *section));
    app_sources(db, root).iter().chain(items).copied().collect()
}

#[salsa::tracked]
pub(super) fn app_sources(db: &dyn Db, root: File) -> Vec<File> {
    let mut files = code::sources_below(db, config::folders(db, root).app, &without_code(db, root));
    files.extend(config::file(db, root));
    files
}

pub(super) fn without_code(db: &dyn Db, root: File) -> [File; 3] {
    let folders = config::folders(db, root);
    [folders.out, folders.app.child(db, "patties-gen"), folders.app.child(db, "public")]
}
