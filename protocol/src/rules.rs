//! What `agentsmap rules --json` prints.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::RelativePath;

/// A sentence of the instructions that a comment makes binding.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BindingRule {
    pub file: RelativePath,
    pub line: u32,
    pub sentence: String,
    pub no_run: Vec<String>,
    pub no_edit: Vec<String>,
    pub no_use: Vec<String>,
    pub r#in: Vec<String>,
    pub except: Vec<String>,
    /// How often the code breaks it today. It is `null` for a rule without `no-use`.
    pub count: Option<usize>,
    /// In how many files.
    pub files: Option<usize>,
}

impl BindingRule {
    /// Words for a rule's `count` and `files`.
    pub fn state(breaches: Option<(usize, usize)>) -> String {
        match breaches {
            None => "checked before each tool".to_owned(),
            Some((0, _)) => "never broken".to_owned(),
            Some((1, _)) => "broken once".to_owned(),
            Some((count, 1)) => format!("broken {count} times in 1 file"),
            Some((count, files)) => format!("broken {count} times in {files} files"),
        }
    }
}
