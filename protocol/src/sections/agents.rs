//! An app's own AI agents.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::description::{About, Cell, Column, Described};
use crate::RelativePath;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Agent {
    pub name: String,
    pub file: RelativePath,
    pub model: Option<String>,
    pub tools: Option<Vec<String>>,
    /// As declared. Those that are served are also routes.
    pub triggers: Option<Vec<String>>,
}

impl Described for Agent {
    const ABOUT: About = About {
        heading: "Agents",
        noun: "agent",
        columns: &[Column("Agent"), Column("Model"), Column("Tools"), Column("Triggers")],
        has_lenses: true,
        summary_label: Some("Agents"),
    };

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn file(&self) -> Option<&RelativePath> {
        Some(&self.file)
    }

    fn detail(&self) -> Option<String> {
        self.model.clone()
    }

    fn cells(&self) -> Vec<Cell<'_>> {
        vec![
            Cell::Named(&self.name, &self.file),
            Cell::known(self.model.as_deref(), Cell::Code),
            Cell::list(self.tools.as_deref(), |tool| Cell::Code(tool)),
            Cell::list(self.triggers.as_deref(), |trigger| Cell::Trigger(trigger, &self.file)),
        ]
    }
}
