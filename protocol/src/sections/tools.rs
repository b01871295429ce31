//! The functions that an app offers to a model.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::description::{About, Cell, Column, Described};
use crate::RelativePath;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tool {
    pub name: String,
    pub file: RelativePath,
    pub description: Option<String>,
    /// A JSON Schema of what a caller sends.
    pub input: Option<Value>,
    /// The handler's `@returns` text, else its written return type.
    pub output: Option<String>,
}

impl Tool {
    pub const INPUT: Column = Column("Input");
    pub const RETURNS: Column = Column("Returns");
}

impl Described for Tool {
    const ABOUT: About = About {
        heading: "Tools",
        noun: "tool",
        columns: &[Column("Tool"), Column("Does"), Self::INPUT, Self::RETURNS],
        has_lenses: true,
        summary_label: Some("Tools"),
    };

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn file(&self) -> Option<&RelativePath> {
        Some(&self.file)
    }

    fn detail(&self) -> Option<String> {
        self.description.clone()
    }

    fn cells(&self) -> Vec<Cell<'_>> {
        vec![
            Cell::Named(&self.name, &self.file),
            Cell::known(self.description.as_deref(), Cell::Text),
            Cell::known(self.input.as_ref(), Cell::Schema),
            Cell::known(self.output.as_deref(), Cell::TypeOrText),
        ]
    }
}
