//! `where_to_add`.

use agentsmap_analysis::Database;
use agentsmap_protocol::Section;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::question::{Question, apps};
use crate::mcp::reply::Reply;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WhereToAdd {
    section: Option<Section>,
}

impl Question for WhereToAdd {
    const NAME: &str = "where_to_add";
    const DESCRIPTION: &str = "Where a new route, island, agent, tool, job, middleware or env var goes, and what it exports.";

    fn answer(self, db: &Database) -> Result<Reply> {
        let mut rows = Vec::new();
        for (label, guide) in apps(db) {
            for (section, line) in guide.sections() {
                if self.section.is_none_or(|one| one == section) {
                    rows.push(format!("{label}{}: {line}", section.heading()));
                    rows.extend(guide.conventions(section));
                }
            }
        }
        if rows.is_empty() {
            return Ok(Reply::new("The framework has no such section."));
        }
        Ok(Reply::new(rows.join("\n")))
    }
}
