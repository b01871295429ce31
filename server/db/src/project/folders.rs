//! Looking in a folder and in those above it.

use std::path::Path;

use crate::file_system::Kind;
use crate::store::{Db, File};

/// `start` and the folders above it, up to the top of its git repository.
pub fn upwards<'db>(db: &'db dyn Db, start: &'db Path) -> impl Iterator<Item = File> + 'db {
    std::iter::successors(Some(File::at(db, start)), move |folder| {
        let parent = folder.path(db).parent().filter(|_| !holds(db, *folder, ".git"))?;
        Some(File::at(db, parent))
    })
}

pub fn holds(db: &dyn Db, folder: File, name: &str) -> bool {
    !matches!(folder.child(db, name).kind(db), Kind::Missing | Kind::Hidden)
}

/// The first of `names` in `folder` that is a file, or a link to one.
pub fn first_file(db: &dyn Db, folder: File, names: &[&str]) -> Option<File> {
    let mut files = names.iter().map(|name| File::behind(db, &folder.path(db).join(name)));
    files.find(|file| file.is_file(db))
}
