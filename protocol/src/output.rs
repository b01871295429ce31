//! What commands print with `--json`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Diagnostic, RelativePath};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CheckOutput {
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct GenerateOutput {
    pub written: Vec<RelativePath>,
    pub unchanged: Vec<RelativePath>,
    /// The block's body, with `--stdout`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub markdown: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DiffOutput {
    pub changes: Vec<Change>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    pub file: RelativePath,
    /// In unified format.
    pub diff: String,
}

/// One line of `watch --json`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum WatchEvent {
    /// The first pass is done, and changes are being watched.
    Ready,
    /// These files were written.
    Updated { files: Vec<RelativePath> },
    /// All current findings, whenever they change.
    Diagnostics { diagnostics: Vec<Diagnostic> },
}
