//! The work that runs on a schedule.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::description::{About, Cell, Column, Described};
use crate::RelativePath;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Job {
    pub name: String,
    pub file: RelativePath,
    pub schedule: Option<String>,
    pub tz: Option<String>,
}

impl Described for Job {
    const ABOUT: About = About {
        heading: "Jobs",
        noun: "job",
        columns: &[Column("Job"), Column("Schedule"), Column("Zone")],
        has_lenses: true,
        summary_label: Some("Jobs"),
    };

    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn file(&self) -> Option<&RelativePath> {
        Some(&self.file)
    }

    fn detail(&self) -> Option<String> {
        self.schedule.clone()
    }

    fn cells(&self) -> Vec<Cell<'_>> {
        vec![
            // A job that requests a URL has the file of that route.
            match self.name.starts_with('/') {
                true => Cell::Code(&self.name),
                false => Cell::Named(&self.name, &self.file),
            },
            Cell::known(self.schedule.as_deref(), Cell::Code),
            Cell::known(self.tz.as_deref(), Cell::Text),
        ]
    }
}
