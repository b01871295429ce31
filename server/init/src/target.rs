//! The file that gets the introduction.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use agentsmap_analysis::{Database, Mode, all_markers};
use agentsmap_engine::workspace::Disk;
use agentsmap_engine::writer::{self, Failure};
use agentsmap_text::{Encoding, block};
use anyhow::{Context, Result, anyhow};

use super::Sources;
use super::merge::{self, Merged};

pub const FILE_NAME: &str = "AGENTS.md";

pub struct Target {
    /// The path with all links followed.
    path: PathBuf,
    text: Vec<u8>,
}

impl Target {
    /// Fails now for a file that would be refused later.
    pub fn open(root: &Path) -> Result<Self> {
        let open = || {
            let db = Database::new(root, Mode::Static, Arc::new(Disk));
            let path = db.writable_path(&root.join(FILE_NAME));
            let path = path.map_err(|cause| anyhow!("it {}", cause.trim_end_matches('.')))?;
            if !path.exists() {
                return Ok(Self { path, text: Vec::new() });
            }
            let text = fs::read(&path)?;
            merged(&text, "", "")?;
            anyhow::Ok(Self { path, text })
        };
        open().with_context(|| format!("cannot write {FILE_NAME}"))
    }

    /// Returns the name of the template that the last run used.
    pub fn template(&self) -> Option<String> {
        merge::template(&self.text)
    }

    /// What the user and the generated block say in it.
    pub fn other_text(&self) -> String {
        merge::theirs(&self.text)
    }

    pub fn write(
        &self,
        introduction: &str,
        template: &str,
        is_dry: bool,
        patience: Duration,
    ) -> Result<Merged> {
        let last = RefCell::new(merged(&self.text, introduction, template)?);
        if !is_dry {
            writer::update(&self.path, patience, |text| {
                last.replace(merged(text.unwrap_or_default(), introduction, template)?);
                Ok(Some(last.borrow().text.clone()))
            })
            .with_context(|| format!("cannot write {FILE_NAME}"))?;
        }
        Ok(last.into_inner())
    }
}

/// A CLAUDE.md with the user's own words, where there is no AGENTS.md yet.
pub fn unmigrated(sources: &Sources) -> Option<String> {
    let claude = sources.open("CLAUDE.md").filter(|_| !sources.has(FILE_NAME))?;
    let not_prose = pattern!(concat!(
        r"(?s:<!-- *agentsmap:[\w:-]*start.*?:[\w:-]*end *-->|<!--.*?-->)",
        r"|(?m)^\W*?(#.*|@\S+ *)$",
    ));
    let mut text = claude.text;
    for markers in all_markers() {
        if let Ok(Some(block)) = block::find(text.as_bytes(), markers) {
            text.replace_range(block.whole, "");
        }
    }
    not_prose.replace_all(&text, "").contains(char::is_alphanumeric).then_some(claude.name)
}

fn merged(text: &[u8], introduction: &str, template: &str) -> Result<Merged, Failure> {
    if Encoding::of(text) == Encoding::Utf16 {
        return Err(Failure::Refused("it is UTF-16. Save it as UTF-8".to_owned()));
    }
    merge::merge(text, introduction, template).map_err(Failure::Refused)
}
