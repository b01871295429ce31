//! A log of what hooks and watchers did, as JSON lines in the user's state folder. It holds paths
//! and our own messages, never a prompt or a file's text.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::user;

/// A log of this size is rotated, and only one older log is kept.
const MAX_BYTES: u64 = 128 << 10;
const MAX_MESSAGE_CHARS: usize = 500;

#[derive(Debug, Serialize, Deserialize)]
pub struct Entry {
    /// RFC 3339, in UTC.
    pub time: String,
    /// Such as `watch`.
    pub command: String,
    pub kind: Kind,
    pub project: PathBuf,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A hook answered its host.
    Hook,
    Write,
    Notice,
    /// We backed off from a program that keeps replacing the block.
    RivalWriter,
    /// A daemon has started, has ended or does not answer.
    Daemon,
}

/// A log that cannot be written stops nothing.
pub fn record(kind: Kind, project: &Path, message: impl Display) {
    let entry = Entry {
        time: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        command: std::env::args_os().nth(1).unwrap_or_default().to_string_lossy().into_owned(),
        kind,
        project: project.to_string_lossy().into_owned().into(),
        message: message.to_string().chars().take(MAX_MESSAGE_CHARS).collect(),
    };
    append(&entry).ok();
}

/// Oldest first. A damaged line is left out.
pub fn entries() -> Result<Vec<Entry>> {
    let path = path()?;
    let files = [older(&path), path].map(|path| fs::read(path).unwrap_or_default());
    let lines = files.iter().flat_map(|bytes| bytes.split(|byte| *byte == b'\n'));
    Ok(lines.filter_map(|line| serde_json::from_slice(line).ok()).collect())
}

pub fn path() -> Result<PathBuf> {
    Ok(user::state_folder()?.join("log.jsonl"))
}

fn append(entry: &Entry) -> Result<()> {
    let path = path()?;
    match path.metadata() {
        Ok(found) if found.len() > MAX_BYTES => fs::rename(&path, older(&path))?,
        Ok(_) => {}
        Err(_) => fs::create_dir_all(user::state_folder()?)?,
    }
    // One write, so that the lines of several processes do not mix.
    let line = serde_json::to_string(entry)? + "\n";
    Ok(File::options().create(true).append(true).open(path)?.write_all(line.as_bytes())?)
}

fn older(path: &Path) -> PathBuf {
    path.with_extension("1.jsonl")
}
