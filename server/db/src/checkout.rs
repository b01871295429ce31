//! What git knows of the work tree: what it tracks, and which of that the disk lacks.
//!
//! A file that git left out reads as one that cannot be read, so it is unknown and never absent.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use agentsmap_protocol::RelativePath;

use crate::checkout_state::Checkout;
use crate::file_system::{Content, Entry, Kind, Listing};
use crate::{Db, File, project};

/// Why a file or folder that git left out cannot be read.
pub const NOT_CHECKED_OUT: &str = "git has not checked it out";

/// `None` where git cannot say, as in an unpacked archive.
pub(crate) fn of_project(db: &dyn Db) -> Option<&Arc<Checkout>> {
    db.store().checkout(db, File::at(db, project::top(db)))
}

/// Whether git tracks the file, or any file in the folder. `None` where git cannot say.
#[salsa::tracked(returns(copy))]
pub fn is_tracked(db: &dyn Db, file: File) -> Option<bool> {
    let path = RelativePath::between(project::top(db), file.path(db));
    Some(of_project(db)?.tracks(path.as_str()))
}

/// If git left `file` out, the highest folder that went with it, or else the file.
pub fn outermost_left_out(db: &dyn Db, file: File) -> Option<File> {
    let is_left_out = |part: &File| {
        *db.store().kind(db, *part) == Kind::Missing && *part.kind(db) != Kind::Missing
            || left_out(db).0.get(part.path(db)) == Some(&Place::Closed)
    };
    file.path(db).ancestors().map(|path| File::at(db, path)).take_while(is_left_out).last()
}

/// Each path that git left out, and each folder above one.
#[derive(Debug, Default, PartialEq, Eq)]
struct LeftOut(BTreeMap<PathBuf, Place>);

#[derive(Debug, PartialEq, Eq)]
enum Place {
    File,
    /// A folder whose entries are not known.
    Closed,
    /// A folder with the entries that git may have left out of it.
    Above(Vec<Entry>),
}

#[salsa::tracked]
fn left_out(db: &dyn Db) -> LeftOut {
    let (top, mut places) = (project::top(db), BTreeMap::new());
    for (path, kind) in of_project(db).iter().flat_map(|it| &it.left_out) {
        let (mut path, mut kind) = (top.join(path), kind.clone());
        places.insert(path.clone(), if kind == Kind::Folder { Place::Closed } else { Place::File });
        while path != top
            && let Some(name) = path.file_name().map(|it| it.to_string_lossy().into_owned())
        {
            path.pop();
            let is_known = places.contains_key(&path);
            if let Place::Above(entries) =
                places.entry(path.clone()).or_insert(Place::Above(Vec::new()))
            {
                entries.push(Entry { name, kind: std::mem::replace(&mut kind, Kind::Folder) });
            }
            if is_known {
                break;
            }
        }
    }
    LeftOut(places)
}

impl LeftOut {
    fn is_in_closed_folder(&self, path: &Path) -> bool {
        !self.0.is_empty()
            && path.ancestors().skip(1).any(|it| self.0.get(it) == Some(&Place::Closed))
    }
}

/// The kind of a path that is not on the disk.
pub(crate) fn kind_of_missing(db: &dyn Db, file: File) -> &Kind {
    // The top of the repository is found by this name, so its kind cannot depend on the checkout.
    if file.name(db) == ".git" {
        return &Kind::Missing;
    }
    let (left_out, path) = (left_out(db), file.path(db));
    match left_out.0.get(path) {
        Some(Place::File) => &Kind::File,
        Some(Place::Closed | Place::Above(_)) => &Kind::Folder,
        None if left_out.is_in_closed_folder(path) => &Kind::Hidden,
        None => &Kind::Missing,
    }
}

/// The content of a file that is not on the disk.
pub(crate) fn content_of_missing(db: &dyn Db, file: File) -> &Content {
    static UNKNOWN: LazyLock<Content> =
        LazyLock::new(|| Content::Unreadable(NOT_CHECKED_OUT.to_owned()));
    match kind_of_missing(db, file) {
        Kind::File | Kind::Hidden => &UNKNOWN,
        _ => &Content::Missing,
    }
}

/// The entries that are on the disk, and those that git left out.
pub(crate) fn listing(db: &dyn Db, folder: File) -> &Listing {
    #[salsa::tracked]
    fn with_left_out(db: &dyn Db, folder: File) -> Listing {
        let mut entries = db.store().listing(db, folder).clone()?;
        let Some(Place::Above(lacking)) = left_out(db).0.get(folder.path(db)) else {
            return Err(NOT_CHECKED_OUT.to_owned());
        };
        entries.extend_from_slice(lacking);
        // The sort is stable, so an entry on the disk comes first, and is the one that stays.
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries.dedup_by(|a, b| a.name == b.name);
        Ok(entries)
    }
    let (left_out, path) = (left_out(db), folder.path(db));
    match left_out.0.get(path) {
        Some(Place::Closed | Place::Above(_)) => with_left_out(db, folder),
        None if left_out.is_in_closed_folder(path) => with_left_out(db, folder),
        _ => db.store().listing(db, folder),
    }
}
