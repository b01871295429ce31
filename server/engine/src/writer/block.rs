//! Puts a generated block into its file.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use agentsmap_analysis::Output;
use agentsmap_protocol::RelativePath;
use agentsmap_text::{Damage, Encoding, Markers, block, formatters};

use super::record::Record;
use super::rescue::{Origin, Rescue, rescue};
use super::swap::{Failure, update};
use crate::workspace::log;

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
        let (record, rescued) = (Record::load(&self.path), Cell::new(None));
        let has_changed = update(&self.path, patience, |old| {
            let new = match replacement {
                Some(text) => Some(text.to_vec()),
                None => self.spliced_into(old)?,
            };
            rescued.set(None);
            if new.as_deref() != old {
                if !is_still_right(old) {
                    return Err(Failure::Busy);
                }
                let texts = (old.unwrap_or_default(), new.as_deref().unwrap_or_default());
                rescued.set(rescue(&self.path, self.markers, texts, &record)?);
            }
            Ok(new)
        })?;
        if let Some(body) = &self.body {
            record.add(&self.path, body).ok();
        }
        Ok(Written { has_changed, notice: rescued.take().and_then(|it| self.announce(it)) })
    }

    /// For an editor, which saves the file itself: the open document's `text` with the block, and what
    /// the user must hear about that. What a write would keep a copy of is kept here too.
    pub fn put_into(&self, text: &str) -> Result<(String, Option<String>), Failure> {
        let new = self.apply(text.as_bytes()).or(Err(Failure::Damaged))?;
        let record = Record::load(&self.path);
        let rescued = rescue(&self.path, self.markers, (text.as_bytes(), &new), &record)?;
        if let Some(body) = &self.body {
            record.add(&self.path, body).ok();
        }
        Ok((String::from_utf8_lossy(&new).into_owned(), rescued.and_then(|it| self.announce(it))))
    }

    /// Logs where the copy is. The user is told too, if the copy may hold their text.
    fn announce(&self, Rescue { copy, origin }: Rescue) -> Option<String> {
        let (file, copy) = (&self.file, copy.display());
        let notice = match origin {
            Origin::Typed => format!(
                "Text that was typed inside the block of {file} was taken out. It is kept in {copy}. Put it back outside the markers."
            ),
            Origin::Changed | Origin::Unproven => format!(
                "The block of {file} had lines that agentsmap has no record of writing. The file as it was is kept in {copy}."
            ),
        };
        let project = self.path.ancestors().nth(Path::new(file.as_str()).components().count());
        log::record(log::Kind::Notice, project.unwrap_or(&self.path), &notice);
        (origin != Origin::Unproven).then_some(notice)
    }

    /// `None` is no file.
    fn spliced_into(&self, text: Option<&[u8]>) -> Result<Option<Vec<u8>>, Failure> {
        if Encoding::of(text.unwrap_or_default()) != Encoding::AsciiCompatible {
            return Err(Failure::Refused("it is UTF-16 or binary. Save it as UTF-8".to_owned()));
        }
        let new = self.apply(text.unwrap_or_default()).or(Err(Failure::Damaged))?;
        // A section's own file is deleted with its block, unless the user wrote in it.
        Ok(Some(new).filter(|new| self.body.is_some() || !new.is_empty()))
    }
}
