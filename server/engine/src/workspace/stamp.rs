//! Tells that a file or folder has not changed, without reading it.

use std::fs::Metadata;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

/// A number that differs once `path` has changed. `None` if it changed too lately to tell.
pub(super) fn stamp(path: &Path) -> Option<u64> {
    of(&path.metadata())
}

pub(super) fn of(metadata: &io::Result<Metadata>) -> Option<u64> {
    let found = match metadata {
        Err(error) if error.kind() == ErrorKind::NotFound => return Some(0),
        found => found.as_ref().ok()?,
    };
    let (changed, identity) = last_change(found)?;
    // A second write within one tick of the file system's clock would leave the same time.
    let tick = Duration::from_millis(if changed.subsec_nanos() == 0 { 2000 } else { 50 });
    (UNIX_EPOCH.elapsed().ok()? > changed + tick).then(|| {
        BuildHasherDefault::<DefaultHasher>::default().hash_one((changed, found.len(), identity))
    })
}

/// Unlike the time of modification, the time of the last change cannot be set by a program.
#[cfg(unix)]
fn last_change(found: &Metadata) -> Option<(Duration, impl Hash)> {
    use std::os::unix::fs::MetadataExt;

    let changed = Duration::new(found.ctime().try_into().ok()?, found.ctime_nsec() as u32);
    Some((changed, (found.dev(), found.ino(), found.mtime_nsec())))
}

/// A program may set this time, so it serves only for git's own files.
#[cfg(not(unix))]
fn last_change(found: &Metadata) -> Option<(Duration, impl Hash)> {
    Some((found.modified().ok()?.duration_since(UNIX_EPOCH).ok()?, ()))
}
