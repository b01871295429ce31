//! What hooks and editors may do in a project without being asked. An answer is a file, in a folder
//! for each kind of answer, that holds the project's path.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::user;

const EVERYTHING: &str = "trusted";
const WRITING: &str = "trusted-to-write";
const RUNNING: &str = "trusted-to-run";
const DECLINED: &str = "declined";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Trust {
    /// The project's blocks may be kept up to date.
    pub writes: bool,
    /// The project's modules may run.
    pub runs: bool,
}

impl Trust {
    pub const FULL: Self = Self { writes: true, runs: true };

    /// What the project has, or the monorepo that it is an app of.
    pub fn of(root: &Path) -> Self {
        let all: Vec<Self> = holders(root).map(recorded).collect();
        Self { writes: all.iter().any(|it| it.writes), runs: all.iter().any(|it| it.runs) }
    }

    pub fn is_none(self) -> bool {
        self == Self::default()
    }
}

/// Whether the project has all the trust that it needs for its blocks to be kept up to date.
pub fn is_trusted(root: &Path) -> bool {
    let trust = Trust::of(root);
    trust.writes && (trust.runs || !super::has_modules(root))
}

/// The folders whose trust covers the project: the project itself, and a monorepo that it is an app of.
pub fn holders(root: &Path) -> impl Iterator<Item = &Path> {
    upwards(root).filter(move |folder| {
        !recorded(folder).is_none() && (*folder == root || super::has_app(folder, root))
    })
}

/// False if no project at or above `folder` has any trust. It opens none of them.
pub fn may_be_trusted(folder: &Path) -> bool {
    upwards(folder).any(|folder| !recorded(folder).is_none())
}

/// The user has said no, and is not to be asked again.
pub fn is_declined(root: &Path) -> bool {
    is_recorded(DECLINED, root)
}

/// Adds to what the project has. Returns the part that is new.
pub fn grant(root: &Path, wanted: Trust) -> Result<Trust> {
    let has = Trust::of(root);
    let new = Trust { writes: wanted.writes && !has.writes, runs: wanted.runs && !has.runs };
    match wanted {
        Trust::FULL => write(EVERYTHING, root)?,
        _ if new.writes => write(WRITING, root)?,
        _ if new.runs => write(RUNNING, root)?,
        _ => {}
    }
    Ok(new)
}

/// Leaves any trust that was granted elsewhere meanwhile.
pub fn decline(root: &Path) -> Result<()> {
    write(DECLINED, root)
}

pub fn revoke(root: &Path) -> Result<()> {
    for answer in [EVERYTHING, WRITING, RUNNING] {
        let record = record(answer, root)?;
        if record.exists() {
            fs::remove_file(&record)
                .with_context(|| format!("cannot delete {}", record.display()))?;
        }
    }
    Ok(())
}

fn recorded(folder: &Path) -> Trust {
    match is_recorded(EVERYTHING, folder) {
        true => Trust::FULL,
        false => Trust { writes: is_recorded(WRITING, folder), runs: is_recorded(RUNNING, folder) },
    }
}

fn upwards(start: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(start), |folder| {
        folder.parent().filter(|_| !folder.join(".git").exists())
    })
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
