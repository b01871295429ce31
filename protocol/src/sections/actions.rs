//! Server actions and form actions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::description::{About, Cell, Column, Described};
use crate::RelativePath;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Action {
    pub name: String,
    pub file: RelativePath,
    /// The first paragraph of its doc comment.
    pub summary: Option<String>,
    /// What it is passed through, outermost first, such as the client that makes it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wrappers: Vec<String>,
    /// What it is passed through under a condition.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub maybe: Vec<String>,
    /// The way to its function was not followed, so it may have other wrappers too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub doubted: bool,
}

impl Action {
    pub fn new(name: String, file: RelativePath, summary: Option<String>) -> Self {
        Self { name, file, summary, wrappers: Vec::new(), maybe: Vec::new(), doubted: false }
    }
}

impl Described for Action {
    const ABOUT: About = About {
        heading: "Actions",
        noun: "action",
        columns: &[Column("Action"), Column("Does")],
        has_lenses: false,
        summary_label: None,
    };

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn file(&self) -> Option<&RelativePath> {
        Some(&self.file)
    }

    fn detail(&self) -> Option<String> {
        Some(self.summary.clone().unwrap_or_default())
    }

    fn cells(&self) -> Vec<Cell<'_>> {
        vec![
            Cell::Named(&self.name, &self.file),
            Cell::Text(self.summary.as_deref().unwrap_or_default()),
        ]
    }
}
