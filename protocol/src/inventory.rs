//! What `inventory --json` prints.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{App, Diagnostic};

/// All that is known of a project. Paths are relative to it. `null` means "could not be determined".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Inventory {
    pub version: u32,
    pub diagnostics: Vec<Diagnostic>,
    pub apps: Vec<App>,
}

impl Inventory {
    pub const VERSION: u32 = 1;
}
