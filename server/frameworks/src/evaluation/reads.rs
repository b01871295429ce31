//! What a module read besides its imports, as the database sees it now.

use std::mem::discriminant;
use std::path::Path;

use agentsmap_db::{Content, File, Kind, digest, project};
use agentsmap_protocol::evaluation::Read;
use rustc_hash::FxHashMap;

use crate::Db;

/// Whether the database has what the module saw. `None` if it cannot follow this read.
pub(super) fn is_current(db: &dyn Db, read: &Read) -> Option<bool> {
    let file = file(db, read)?;
    match read {
        Read::File { hash, .. } => match file.content(db) {
            Content::Text(text) => Some(text.digest().to_string() == *hash),
            Content::Missing => Some(false),
            Content::TooLarge | Content::Unreadable(_) => None,
        },
        Read::Folder { names, .. } => {
            let mut names: Vec<&String> = names.iter().collect();
            names.sort_unstable();
            Some(file.entries(db).iter().map(|entry| &entry.name).eq(names))
        }
        Read::Entry { exists, .. } => Some((*file.kind(db) != Kind::Missing) == *exists),
        Read::Untracked => None,
    }
}

/// Leaves out each path that changed while the module ran. If the module itself changes it, to follow
/// it would run the module for ever.
pub(super) fn without_unsteady(reads: &[Read]) -> Vec<Read> {
    let mut counts = FxHashMap::<_, usize>::default();
    reads.iter().for_each(|it| *counts.entry((discriminant(it), it.path())).or_default() += 1);
    reads.iter().filter(|it| counts[&(discriminant(*it), it.path())] == 1).cloned().collect()
}

/// This differs once the same read would give something else.
pub(super) fn fingerprint(db: &dyn Db, read: &Read) -> Option<u64> {
    let file = file(db, read)?;
    Some(match read {
        Read::File { .. } => digest(file.content(db)),
        Read::Folder { .. } => digest(file.listing(db)),
        Read::Entry { .. } | Read::Untracked => digest(file.kind(db)),
    })
}

/// What lies outside the project, such as `/proc` or a temporary folder, is not watched.
fn file(db: &dyn Db, read: &Read) -> Option<File> {
    let is_inside = |path: &Path| path.starts_with(project::outermost(db));
    let file = File::behind(db, read.path().filter(|path| is_inside(path))?);
    is_inside(file.path(db)).then_some(file)
}
