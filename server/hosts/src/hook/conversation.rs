//! What one conversation has been given, kept between hooks.

use std::path::{Path, PathBuf};

use agentsmap_engine::workspace::user;
use serde::{Deserialize, Serialize};

use super::InstructionFile;
use crate::scope::read_text;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Conversation {
    /// The folder that the host was started in.
    pub start: PathBuf,
    pub files: Vec<Known>,
    pub siblings: Vec<Sibling>,
}

/// Another package's file, which the agent was told of and may have read.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Sibling {
    pub path: PathBuf,
    pub real: PathBuf,
    digest: String,
}

impl Sibling {
    /// Returns `None` if the file is gone.
    pub fn read(path: &Path) -> Option<Self> {
        let real = dunce::canonicalize(path).ok()?;
        let digest = user::key(Path::new(read_text(&real).unwrap_or_default().trim_end()));
        Some(Self { path: path.to_path_buf(), real, digest })
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Known {
    pub path: PathBuf,
    pub real: PathBuf,
    /// The file's text as the agent last received it.
    pub text: Option<String>,
    /// The file's text as the host loaded it, if the host did.
    pub loaded: Option<String>,
}

impl Conversation {
    /// Returns a conversation that has only the files that the host loads by itself.
    pub fn loaded(start: &Path, files: &[InstructionFile]) -> Self {
        let known = files.iter().filter(|file| file.loaded_by_host).map(|file| Known {
            path: file.path.clone(),
            real: file.real.clone(),
            text: file.text.clone(),
            loaded: Some(file.text.clone().unwrap_or_default()),
        });
        Self { start: start.to_path_buf(), files: known.collect(), siblings: Vec::new() }
    }

    /// A subagent has the host's copies, and nothing that we said.
    pub fn for_subagent(&self) -> Self {
        let loaded = self.files.iter().filter(|file| file.loaded.is_some());
        let files = loaded.map(|file| Known { text: file.loaded.clone(), ..file.clone() });
        Self { start: self.start.clone(), files: files.collect(), siblings: Vec::new() }
    }

    /// What we gave earlier is still in the transcript.
    pub fn resume(&mut self, earlier: &Self) {
        self.siblings.clone_from(&earlier.siblings);
        for file in earlier.files.iter().filter(|file| file.loaded.is_none()) {
            if self.find(&file.real).is_none() {
                self.files.push(file.clone());
            }
        }
    }

    pub fn find(&self, real: &Path) -> Option<&Known> {
        self.files.iter().find(|file| file.real == real)
    }
}
