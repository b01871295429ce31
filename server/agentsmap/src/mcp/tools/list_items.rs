//! `list_items`.

use agentsmap_analysis::Database;
use agentsmap_protocol::{Item, Section, UNKNOWN};
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::question::{Question, apps, narrow};
use crate::mcp::reply::Reply;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListItems {
    section: Option<Section>,
    /// Text that a row must hold
    filter: Option<String>,
    /// Rows to skip
    offset: Option<usize>,
}

impl Question for ListItems {
    const NAME: &str = "list_items";
    const DESCRIPTION: &str = "Lists the app's routes, islands, agents, tools, jobs, middleware and env vars, a line each.";

    fn answer(self, db: &Database) -> Result<Reply> {
        let mut rows = Vec::new();
        for (label, guide) in apps(db) {
            let items = guide.facts().items();
            let items = items.iter().filter(|it| self.section.is_none_or(|one| one == it.section));
            rows.extend(items.map(|item| format!("{label}{}", row(item))));
        }
        // A config or a module can add rows to the other sections.
        let is_plain_from_source = matches!(
            self.section,
            Some(Section::Islands | Section::Agents | Section::Tools | Section::Jobs)
        ) && !rows.is_empty()
            && !rows.iter().any(|row| row.contains(UNKNOWN));
        narrow(&mut rows, self.filter.as_deref());
        let mut reply = Reply::page(rows, self.offset.unwrap_or(0), "No items.");
        reply.is_plain_from_source = is_plain_from_source;
        Ok(reply)
    }
}

fn row(Item { section, name, detail, file }: &Item<'_>) -> String {
    let file = file.map(|file| format!(" ({file})")).unwrap_or_default();
    let colon = if detail.is_empty() { "" } else { ": " };
    format!("{} {name}{file}{colon}{detail}", section.noun())
}
