//! `describe_item`.

use agentsmap_engine::Snapshot;
use agentsmap_protocol::{RelativePath, Section, normalize};
use agentsmap_text::wording::nearest;
use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::question::Question;
use crate::items::{self, Entry};
use crate::mcp::reply::Reply;

/// Limits the name, because the search for the nearest one gets slower with its length.
const MAX_NAME_BYTES: usize = 2048;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DescribeItem {
    /// Its name (a route's is its URL pattern), or its file
    name: String,
    section: Option<Section>,
}

impl Question for DescribeItem {
    const NAME: &str = "describe_item";
    const DESCRIPTION: &str = "All facts of one item, such as a tool's input schema or an island's props; for another file, the routes that reach it.";

    fn answer(self, db: &Snapshot) -> Result<Reply> {
        let name = self.name.trim();
        ensure!(name.len() <= MAX_NAME_BYTES, "`name` is too long. Take one from list_items.");
        let entries = items::all(db, self.section);
        let (mut rows, mut notes) = (Vec::new(), Vec::new());
        let mut is_plain_from_source = true;
        let mut found = Vec::new();
        for entry @ Entry { guide, item, facts, .. } in &entries {
            if item.name != name && item.file.is_none_or(|file| file.as_str() != name) {
                continue;
            }
            is_plain_from_source &=
                facts.as_object().is_some_and(|it| !it.values().any(Value::is_null));
            if facts.get("owner").or(facts.get("plugin")).is_some() {
                notes.extend(guide.remarks(item.section));
            }
            rows.push(facts.to_string());
            found.push(entry);
        }
        notes.extend(items::notes_on(db, &found));
        if rows.is_empty() && self.section.is_none() {
            let file = RelativePath::between(db.root(), &normalize(&db.root().join(name)));
            rows.extend(items::routes_reaching(db, &file).iter().map(Value::to_string));
        }
        let names = entries.iter().map(|entry| entry.item.name);
        if rows.is_empty() {
            let hint = match nearest(name, names) {
                Some(other) => format!("Did you mean `{other}`?"),
                None if name.starts_with('/') => "find_route takes a URL.".to_owned(),
                None => "list_items gives the names.".to_owned(),
            };
            let noun = self.section.map_or("item", Section::noun);
            return Ok(Reply::new(format!("No {noun} is named `{name}`. {hint}")).with_notes(notes));
        }
        let mut reply = Reply::new(rows.join("\n")).with_notes(notes);
        reply.is_plain_from_source = is_plain_from_source;
        Ok(reply)
    }
}
