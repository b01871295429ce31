//! Puts a generated block into its file.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use agentsmap_analysis::Output;
use agentsmap_protocol::RelativePath;
use agentsmap_text::{Damage, Encoding, Markers, block, formatters};

use super::swap::{Failure, update};

/// What one file should hold between its markers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    /// The file as the user knows it.
    pub file: RelativePath,
    /// The file behind any links.
    pub path: PathBuf,
    pub markers: Markers,
    /// `None` takes the block out.
    pub body: Option<Arc<str>>,
}

#[derive(Debug, Default)]
pub struct Written {
    pub has_changed: bool,
    /// What the user must hear about this write, as whole sentences.
    pub notice: Option<String>,
}

impl Block {
    pub fn of(output: &Output) -> Self {
        let Output { file, path, markers, body, .. } = output.clone();
        Self { file, path, markers, body }
    }

    /// What a file that now holds `text` should hold.
    pub fn apply(&self, text: &[u8]) -> Result<Vec<u8>, Damage> {
        match &self.body {
            Some(body) => formatters::update_block(text, self.markers, body),
            None => block::remove(text, self.markers),
        }
    }

    /// Brings the block up to date, or makes the whole file `replacement`. It waits `patience` for
    /// other writers. `is_still_right` sees the file's bytes last, and can call the write off.
    pub fn write(
        &self,
        replacement: Option<&[u8]>,
        patience: Duration,
        is_still_right: impl Fn(Option<&[u8]>) -> bool,
    ) -> Result<Written, Failure> {
        let has_changed = update(&self.path, patience, |old| {
            let new = match replacement {
                Some(text) => Some(text.to_vec()),
                None => self.spliced_into(old)?,
            };
            if new.as_deref() == old || is_still_right(old) { Ok(new) } else { Err(Failure::Busy) }
        })?;
        Ok(Written { has_changed, notice: None })
    }

    /// `None` is no file.
    fn spliced_into(&self, text: Option<&[u8]>) -> Result<Option<Vec<u8>>, Failure> {
        if Encoding::of(text.unwrap_or_default()) == Encoding::Utf16 {
            return Err(Failure::Refused("it is UTF-16. Save it as UTF-8".to_owned()));
        }
        let new = self.apply(text.unwrap_or_default()).or(Err(Failure::Damaged))?;
        // A section's own file is deleted with its block, unless the user wrote in it.
        Ok(Some(new).filter(|new| self.body.is_some() || !new.is_empty()))
    }
}
