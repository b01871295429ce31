//! What `inventory --json` prints.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{App, Diagnostic, RelativePath};

/// All that is known of a project. Paths are relative to it. `null` means "could not be determined".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Inventory {
    pub version: u32,
    pub diagnostics: Vec<Diagnostic>,
    pub apps: Vec<App>,
    #[serde(default)]
    pub skipped: Vec<Skipped>,
}

/// A folder that looks like an app, and is not mapped.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    pub root: RelativePath,
    /// Why, as a clause.
    pub reason: String,
}

impl fmt::Display for Skipped {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = if self.root.as_str() == "." { "This folder" } else { self.root.as_str() };
        write!(formatter, "{place} is not mapped: {}", self.reason)
    }
}

impl Inventory {
    pub const VERSION: u32 = 1;
}
