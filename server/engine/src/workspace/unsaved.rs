//! Tells other processes which targets have unsaved edits in an editor, since a write beneath those
//! ends in a save conflict. The sign is a lock, so it cannot outlive the editor.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::user;

/// The file counts as unsaved until this is dropped.
pub struct Claim {
    _lock: File,
}

/// `None` where the user's state folder cannot be written or has no locks.
pub fn claim(path: &Path) -> Option<Claim> {
    let record = record(path)?;
    fs::create_dir_all(record.parent()?).ok()?;
    let file = File::options().read(true).append(true).create(true).open(record).ok()?;
    file.lock_shared().ok()?;
    Some(Claim { _lock: file })
}

/// Whether any process, including this one, has claimed `path`.
pub fn is_claimed(path: &Path) -> bool {
    let file = record(path).and_then(|record| File::open(record).ok());
    file.is_some_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
}

fn record(path: &Path) -> Option<PathBuf> {
    Some(user::state_folder().ok()?.join("unsaved").join(user::key(path)))
}
