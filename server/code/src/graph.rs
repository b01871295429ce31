//! Which files are an app's code, and which they import.

use agentsmap_db::{File, ignored, walk};
use rustc_hash::FxHashSet;

use crate::source::{dialect, loads};
use crate::{Db, resolve};

/// The code below `folder` that runs in the app: no tests, declarations or files that git ignores.
pub fn sources_below(db: &dyn Db, folder: File, skipped: &[File]) -> Vec<File> {
    let enter = |folder: File| !skipped.contains(&folder) && may_hold_sources(db, folder);
    let mut files = walk::files_below(db, folder, &enter);
    files.retain(|file| is_source_name(file.name(db)));
    files
}

pub fn is_source(db: &dyn Db, file: File) -> bool {
    is_source_name(file.name(db)) && !ignored::is_local(db, file, false)
}

fn is_source_name(name: &str) -> bool {
    dialect(name).is_some()
        && ![".test.", ".spec.", ".stories.", ".d."].iter().any(|infix| name.contains(infix))
}

pub fn may_hold_sources(db: &dyn Db, folder: File) -> bool {
    !matches!(folder.name(db), "__tests__" | "__mocks__") && !ignored::is_local(db, folder, true)
}

/// `files`, then each file of the project that they load, however indirectly.
pub fn with_imports(db: &dyn Db, mut files: Vec<File>) -> Vec<File> {
    let mut seen = FxHashSet::default();
    files.retain(|file| seen.insert(*file));
    let mut next = 0;
    while let Some(&file) = files.get(next) {
        files.extend(imports(db, file).iter().filter(|import| seen.insert(**import)));
        next += 1;
    }
    files
}

#[salsa::tracked]
pub fn imports(db: &dyn Db, file: File) -> Vec<File> {
    let specifiers = loads(db, file).iter();
    let found = specifiers.filter_map(|specifier| resolve::source(db, file, specifier));
    found.filter(|import| dialect(import.name(db)).is_some()).collect()
}
