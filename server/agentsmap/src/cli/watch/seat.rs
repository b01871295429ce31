//! One watcher for each dev server, however often that reloads and starts another.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use agentsmap_engine::workspace::user;

/// The place is free again when this is dropped, or its process ends.
pub struct Seat(Option<(File, PathBuf)>);

impl Seat {
    /// `None` if it is taken. It goes by the server's id too, so that a restarted server never loses
    /// to the watcher of the last one, which is about to end.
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
