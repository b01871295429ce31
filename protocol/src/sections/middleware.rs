//! The functions that a request passes before it reaches a route.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::description::{About, Cell, Column, Described};
use crate::RelativePath;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Middleware {
    pub name: Option<String>,
    pub file: RelativePath,
    pub summary: Option<String>,
    /// The plugin that adds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plugin: Option<String>,
    /// The patterns of the paths that it runs on, where the framework has those. Empty for all paths.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub matcher: Option<Vec<String>>,
    /// The code adds it only under a condition.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub conditional: bool,
    /// Some routes are added before it, and answer without it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
}

impl Middleware {
    pub const RUNS_ON: Column = Column("Runs on");

    pub fn new(name: Option<String>, file: RelativePath) -> Self {
        Self {
            name,
            file,
            summary: None,
            plugin: None,
            matcher: None,
            conditional: false,
            late: false,
        }
    }
}

impl Described for Middleware {
    const ABOUT: About = About {
        heading: "Middleware",
        noun: "middleware",
        columns: &[Column("Middleware"), Column("Does"), Self::RUNS_ON],
        has_lenses: false,
        summary_label: None,
    };

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn file(&self) -> Option<&RelativePath> {
        Some(&self.file)
    }

    fn detail(&self) -> Option<String> {
        self.summary.clone()
    }

    fn cells(&self) -> Vec<Cell<'_>> {
        let (name, file) = (Cell::known(self.name(), Cell::Code), Cell::File(&self.file));
        let first = match (&self.name, &self.plugin) {
            (Some(name), None) => Cell::Named(name, &self.file),
            (None, None) => name.noting([file]),
            (_, Some(plugin)) => {
                name.noting([Cell::Words("plugin "), Cell::Code(plugin), Cell::Words(", "), file])
            }
        };
        let paths = match self.matcher.as_deref() {
            Some([]) if self.late => Cell::Words("what no earlier route answers"),
            Some([]) => Cell::Words("every request"),
            patterns => Cell::list(patterns, |pattern| Cell::Code(pattern)),
        };
        let paths =
            if self.conditional { paths.noting([Cell::Words("conditional")]) } else { paths };
        vec![first, Cell::known(self.summary.as_deref(), Cell::Text), paths]
    }
}
