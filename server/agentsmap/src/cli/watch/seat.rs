//! One watcher for each dev server, however often that reloads and starts another.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use agentsmap_engine::workspace::user;

/// Marks a dev server as having a watcher, until this is dropped or the process ends.
pub struct Seat(Option<(File, PathBuf)>);

impl Seat {
    /// Returns `None` if the server has a watcher already. The key includes the server's process
    /// id, so that a restarted server is not refused because of its predecessor's watcher.
    pub fn take(root: &Path, server: u32) -> Option<Self> {
        let path =
            std::env::temp_dir().join(format!("agentsmap-{}-{server}.lock", user::key(root)));
        let file = File::create_new(&path).or_else(|_| File::open(&path));
        // Without a lock, two watchers are better than none.
        let Ok(file) = file else { return Some(Self(None)) };
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => None,
            _ => Some(Self(Some((file, path)))),
        }
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        if let Some((_, path)) = &self.0 {
            fs::remove_file(path).ok();
        }
    }
}
