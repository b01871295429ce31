//! The file that gets the introduction.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use agentsmap_analysis::MAX_FILE_BYTES;
use agentsmap_engine::writer::{self, Failure};
use agentsmap_protocol::normalize;
use agentsmap_text::Encoding;
use anyhow::{Context, Result, anyhow, ensure};

use super::Sources;
use super::merge::{self, Merged};

pub const FILE_NAME: &str = "AGENTS.md";

pub struct Target {
    /// Behind any links.
    path: PathBuf,
    text: Vec<u8>,
}

impl Target {
    /// Fails now for a file that would be refused later.
    pub fn open(root: &Path) -> Result<Self> {
        let open = || {
            let path = real_path(&root.join(FILE_NAME))?;
            let inside = path.strip_prefix(root).ok();
            let inside =
                inside.context("it links out of the project. Replace the link with a file")?;
            let is_markdown = path.extension().is_some_and(|it| it == "md" || it == "mdc")
                || inside.to_string_lossy().ends_with("rules");
            ensure!(
                is_markdown && !inside.starts_with(".git"),
                "it links to a file that is not Markdown. Replace the link with a file"
            );
            let Ok(metadata) = path.metadata() else { return Ok(Self { path, text: Vec::new() }) };
            ensure!(metadata.is_file(), "it is not a regular file. Move it away");
            ensure!(metadata.len() <= MAX_FILE_BYTES, "it is too large. Move a part elsewhere");
            let text = fs::read(&path)?;
            merged(&text, "", "")?;
            Ok(Self { path, text })
        };
        open().with_context(|| format!("cannot write {FILE_NAME}"))
    }

    /// The one that the last run used.
    pub fn template(&self) -> Option<String> {
        merge::template(&self.text)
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
        r"(?s:<!-- *(agentsmap|patties):[\w:-]*start.*?:[\w:-]*end *-->|<!--.*?-->)",
        r"|(?m)^\W*?(#.*|@\S+ *)$",
    ));
    not_prose.replace_all(&claude.text, "").contains(char::is_alphanumeric).then_some(claude.name)
}

fn merged(text: &[u8], introduction: &str, template: &str) -> Result<Merged, Failure> {
    if Encoding::of(text) == Encoding::Utf16 {
        return Err(Failure::Refused("it is UTF-16. Save it as UTF-8".to_owned()));
    }
    merge::merge(text, introduction, template).map_err(Failure::Refused)
}

/// Also for a file that does not exist yet, or a link to one.
fn real_path(path: &Path) -> Result<PathBuf> {
    let mut path = path.to_path_buf();
    for _ in 0..32 {
        let folder = dunce::canonicalize(path.parent().unwrap_or(&path))
            .context("it links into a folder that is missing. Replace the link with a file")?;
        match fs::read_link(&path) {
            Ok(next) => path = folder.join(next),
            Err(_) => return Ok(normalize(&folder.join(path.file_name().unwrap_or_default()))),
        }
    }
    Err(anyhow!("its links form a loop. Replace the link with a file"))
}
