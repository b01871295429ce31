//! The last answer about a project. A model words it anew each time, which would churn the file.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use agentsmap_engine::cache::prune::prune;
use agentsmap_engine::workspace::user;
use agentsmap_protocol::ProjectContext;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

#[derive(Serialize, Deserialize)]
pub struct Answer {
    /// Hash of the material that was sent to the model.
    pub fingerprint: String,
    pub destination: String,
    pub model: String,
    /// The model's answer, before it is checked against the files.
    pub claims: ProjectContext,
}

pub fn recall(root: &Path, fingerprint: &str) -> Option<Answer> {
    let answer: Answer = serde_json::from_slice(&fs::read(path(root).ok()?).ok()?).ok()?;
    (answer.fingerprint == fingerprint).then_some(answer)
}

pub fn keep(root: &Path, answer: &Answer) -> Result<()> {
    fs::create_dir_all(folder()?)?;
    prune(&folder()?);
    let mut file = NamedTempFile::new_in(folder()?)?;
    file.write_all(&serde_json::to_vec(answer)?)?;
    file.persist(path(root)?)?;
    Ok(())
}

pub fn forget(root: &Path) {
    if let Ok(path) = path(root) {
        fs::remove_file(path).ok();
    }
}

fn path(root: &Path) -> Result<PathBuf> {
    Ok(folder()?.join(user::key(root)))
}

fn folder() -> Result<PathBuf> {
    Ok(user::cache_folder()?.join("answers"))
}
