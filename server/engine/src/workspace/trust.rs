//! Which projects' modules may run without being asked for. An answer is a file in `trusted/` or
//! `declined/` that holds the project's path.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::user;

const TRUSTED: &str = "trusted";
const DECLINED: &str = "declined";

pub fn is_trusted(root: &Path) -> bool {
    trusted_folder(root).is_some()
}

/// Returns the folder that has the trust: the project itself, or the monorepo that it is an app of.
pub fn trusted_folder(root: &Path) -> Option<&Path> {
    upwards(root).find(|folder| {
        is_recorded(TRUSTED, folder) && (*folder == root || super::has_app(folder, root))
    })
}

/// False if no project at or above `folder` is trusted. It opens none of them.
pub fn may_be_trusted(folder: &Path) -> bool {
    upwards(folder).any(|folder| is_recorded(TRUSTED, folder))
}

fn upwards(start: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(start), |folder| {
        folder.parent().filter(|_| !folder.join(".git").exists())
    })
}

/// The user has said no, and is not to be asked again.
pub fn is_declined(root: &Path) -> bool {
    is_recorded(DECLINED, root)
}

pub fn grant(root: &Path) -> Result<()> {
    write(TRUSTED, root)
}

/// Leaves any trust that was granted elsewhere meanwhile.
pub fn decline(root: &Path) -> Result<()> {
    write(DECLINED, root)
}

pub fn revoke(root: &Path) -> Result<()> {
    let record = record(TRUSTED, root)?;
    if record.exists() {
        fs::remove_file(&record).with_context(|| format!("cannot delete {}", record.display()))?;
    }
    Ok(())
}

fn is_recorded(answer: &str, root: &Path) -> bool {
    let recorded = record(answer, root).ok().and_then(|record| fs::read(record).ok());
    recorded.is_some_and(|path| path == root.as_os_str().as_encoded_bytes())
}

fn write(answer: &str, root: &Path) -> Result<()> {
    if is_recorded(answer, root) {
        return Ok(());
    }
    let record = record(answer, root)?;
    (record.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(&record, root.as_os_str().as_encoded_bytes()))
        .with_context(|| format!("cannot record trust in {}", record.display()))
}

fn record(answer: &str, root: &Path) -> Result<PathBuf> {
    Ok(user::state_folder()?.join(answer).join(user::key(root)))
}
