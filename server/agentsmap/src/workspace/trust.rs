//! The projects whose modules may run without being asked for: one file for each, holding its path.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::user;

pub fn is_trusted(root: &Path) -> bool {
    let recorded = record(root).ok().and_then(|record| fs::read(record).ok());
    recorded.is_some_and(|path| path == root.as_os_str().as_encoded_bytes())
}

pub fn grant(root: &Path) -> Result<()> {
    if is_trusted(root) {
        return Ok(());
    }
    let record = record(root)?;
    (record.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(&record, root.as_os_str().as_encoded_bytes()))
        .with_context(|| format!("cannot record trust in {}", record.display()))
}

pub fn revoke(root: &Path) -> Result<()> {
    let record = record(root)?;
    if record.exists() {
        fs::remove_file(&record).with_context(|| format!("cannot delete {}", record.display()))?;
    }
    Ok(())
}

fn record(root: &Path) -> Result<PathBuf> {
    Ok(user::state_folder()?.join("trusted").join(user::key(root)))
}
