//! What should be written, as plain values that a front can take to its own process.

use std::path::PathBuf;
use std::sync::Arc;

use agentsmap_analysis::{Database, Output, all_markers};
use agentsmap_protocol::RelativePath;
use agentsmap_text::{Markers, Text};
use serde::{Deserialize, Serialize};

use crate::writer::Block;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Blocks {
    /// The top of the project's git repository.
    pub top: PathBuf,
    pub planned: Vec<Planned>,
    /// Some of the project's code was run to learn what they say.
    pub has_run_modules: bool,
    /// How to stop a framework's own generator, should it turn out to be replacing the block.
    pub rival_advice: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Planned {
    /// The file as the user knows it.
    pub file: RelativePath,
    /// The file behind any links.
    pub path: PathBuf,
    start_marker: String,
    /// `None` takes the block out.
    pub body: Option<Arc<str>>,
    /// The folder of the app, or of the monorepo, that the block describes.
    pub home: PathBuf,
    /// The file holds one section, and is no target.
    pub is_section: bool,
    /// No target of that app has a block yet.
    pub is_first: bool,
    /// The app has a block, or `check` fails until it does.
    pub is_expected: bool,
    /// Running the app's modules would add nothing to the body.
    pub is_exact: bool,
    /// Writing the block would change the file.
    pub differs: bool,
    /// The file's text as the analysis saw it. `None` is no file.
    pub seen: Option<Arc<str>>,
}

impl Blocks {
    pub fn of(db: &Database) -> Self {
        let planned = |output: &Output| Planned {
            file: output.file.clone(),
            path: output.path.clone(),
            start_marker: output.markers.start.to_owned(),
            body: output.body.clone(),
            home: db.home_of(output).to_path_buf(),
            is_section: output.section.is_some(),
            is_first: output.is_first,
            is_expected: output.is_expected,
            is_exact: db.runs_modules() || output.is_exact(db),
            differs: db.before_and_after(output).is_some(),
            seen: db.text(&output.path).map(Arc::from),
        };
        let advice = |(_, it): (_, agentsmap_analysis::Generator)| {
            Some(format!("If it is {}, {}", it.name, it.fix?))
        };
        Self {
            top: db.top().to_path_buf(),
            planned: db.plan().outputs.iter().map(planned).collect(),
            has_run_modules: db.runs_modules(),
            rival_advice: db.generators().find_map(advice),
        }
    }
}

impl Planned {
    pub fn block(&self) -> Block {
        let (file, path, body) = (self.file.clone(), self.path.clone(), self.body.clone());
        Block { file, path, markers: self.markers(), body }
    }

    pub fn markers(&self) -> Markers {
        all_markers().find(|it| it.start == self.start_marker).unwrap_or(Markers::OURS)
    }

    /// The file that the analysis saw, with this block. It is empty if the markers are damaged.
    pub(crate) fn spliced(&self) -> Vec<u8> {
        self.block().apply(self.seen.as_deref().unwrap_or_default().as_bytes()).unwrap_or_default()
    }

    /// What stands between the markers in `text`.
    pub(crate) fn body_in<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        Some(&text[agentsmap_text::block::find(text, self.markers()).ok()??.body])
    }

    /// Whether a file with these bytes is the one that the analysis saw.
    pub(crate) fn has_seen(&self, bytes: Option<&[u8]>) -> bool {
        bytes.map(Text::decode).as_ref().map(Text::as_str) == self.seen.as_deref()
    }
}
