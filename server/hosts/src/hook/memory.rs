//! What is kept of a conversation between two hooks, in the user's state folder.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use agentsmap_engine::cache::prune;
use agentsmap_engine::workspace::user;
use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

/// A little longer than a hook takes at most.
const PATIENCE: Duration = Duration::from_secs(4);

pub(super) fn load<T: DeserializeOwned>(name: &str) -> Option<T> {
    let file = folder().ok()?.join(user::key(Path::new(name)));
    postcard::from_bytes(&fs::read(file).ok()?).ok()
}

pub(super) fn save(name: &str, value: &impl Serialize) -> Result<()> {
    let (folder, key) = (folder()?, user::key(Path::new(name)));
    fs::create_dir_all(&folder)?;
    // Clearing old conversations needs a slow listing of the folder, so only one in 16 does it.
    if key.ends_with('0') {
        prune(&folder);
    }
    // A temporary file is its owner's alone, which suits a copy of AGENTS.local.md.
    let mut file = NamedTempFile::new_in(&folder)?;
    file.write_all(&postcard::to_stdvec(value)?)?;
    file.persist(folder.join(key))?;
    Ok(())
}

/// Waits for any other hook of this conversation, and keeps the next out until the file is closed.
pub(super) fn take_turn(session: &str) -> Option<File> {
    let folder = folder().ok()?;
    fs::create_dir_all(&folder).ok()?;
    let file = File::create(folder.join(user::key(Path::new(&format!("{session}\0turn"))))).ok()?;
    let start = Instant::now();
    while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) && start.elapsed() < PATIENCE {
        thread::sleep(Duration::from_millis(10));
    }
    Some(file)
}

fn folder() -> Result<PathBuf> {
    Ok(user::state_folder()?.join("conversations"))
}
