//! `list_items`.

use agentsmap_engine::Snapshot;
use agentsmap_protocol::{Section, UNKNOWN};
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::question::{Question, narrow};
use crate::items::{self, Entry};
use crate::mcp::reply::Reply;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListItems {
    section: Option<Section>,
    /// Text that a row must hold
    filter: Option<String>,
    /// A wrapper or call that a handler must have
    with: Option<String>,
    /// One that it must lack
    without: Option<String>,
    /// Rows to skip
    offset: Option<usize>,
}

impl Question for ListItems {
    const NAME: &str = "list_items";
    const DESCRIPTION: &str = "Lists the app's routes, actions, procedures, islands, agents, tools, jobs, models, middleware and env vars, a line each.";

    fn answer(self, db: &Snapshot) -> Result<Reply> {
        let mut entries = items::all(db, self.section);
        items::retain_by_use(&mut entries, self.with.as_slice(), self.without.as_slice());
        let row = |it: &Entry<'_>| {
            format!(
                "{}{} {}{}",
                items::label(it.guide),
                it.item.section.noun(),
                it.line(),
                it.reason()
            )
        };
        let (sure, undecided) =
            entries.split_at(entries.partition_point(|it| it.undecided.is_none()));
        let mut rows: Vec<String> = sure.iter().map(row).collect();
        let mut undecided: Vec<String> = undecided.iter().map(row).collect();
        // A config or a module can add rows to the other sections.
        let is_plain_from_source = matches!(
            self.section,
            Some(Section::Islands | Section::Agents | Section::Tools | Section::Jobs)
        ) && !rows.is_empty()
            && !rows.iter().any(|row| row.contains(UNKNOWN));
        narrow(&mut rows, self.filter.as_deref());
        narrow(&mut undecided, self.filter.as_deref());
        rows.extend((!undecided.is_empty()).then(|| items::UNDECIDED.to_owned()));
        rows.append(&mut undecided);
        let notes = items::notes(db, |_, section| self.section.is_none_or(|it| it == section));
        let mut reply = Reply::page(rows, self.offset.unwrap_or(0), "No items.").with_notes(notes);
        reply.is_plain_from_source = is_plain_from_source;
        Ok(reply)
    }
}
