//! Tells other processes which files an editor's user is typing in, since a write beneath those ends
//! in a save conflict. The sign is a lock, so it cannot outlive the editor.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::user;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Unsaved,
    /// The cursor is in the file, so a key may be pressed before the editor has seen a write. That
    /// editor keeps the block up to date by itself.
    Focused,
}

/// The claim lasts until this is dropped.
pub struct Claim {
    _lock: File,
}

/// `None` where the user's state folder cannot be written or has no locks.
pub fn claim(path: &Path, reason: Reason) -> Option<Claim> {
    let record = record(path, reason)?;
    fs::create_dir_all(record.parent()?).ok()?;
    let file = File::options().read(true).append(true).create(true).open(record).ok()?;
    file.lock_shared().ok()?;
    Some(Claim { _lock: file })
}

/// Whether any process, including this one, has claimed `path`.
pub fn is_claimed(path: &Path, reason: Reason) -> bool {
    let file = record(path, reason).and_then(|record| File::open(record).ok());
    file.is_some_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
}

fn record(path: &Path, reason: Reason) -> Option<PathBuf> {
    let folder = if reason == Reason::Unsaved { "unsaved" } else { "focused" };
    Some(user::state_folder().ok()?.join(folder).join(user::key(path)))
}
