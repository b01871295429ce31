//! `describe_item`.

use agentsmap_analysis::Database;
use agentsmap_protocol::Section;
use agentsmap_text::wording::nearest;
use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::question::Question;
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
    const DESCRIPTION: &str =
        "All facts of one item, such as a tool's input schema or an island's props.";

    fn answer(self, db: &Database) -> Result<Reply> {
        let name = self.name.trim();
        ensure!(name.len() <= MAX_NAME_BYTES, "`name` is too long. Take one from list_items.");
        let is_asked = |section: &Section| self.section.is_none_or(|one| one == *section);
        let (mut rows, mut notes, mut names) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_plain_from_source = true;
        for guide in db.guides() {
            let (app, items) = (guide.facts(), guide.facts().items());
            let facts = serde_json::to_value(app)?;
            for items in items.chunk_by(|a, b| a.section == b.section) {
                let Some(section) = Some(items[0].section).filter(is_asked) else { continue };
                for (index, item) in items.iter().enumerate() {
                    names.push(item.name);
                    if item.name != name && item.file.is_none_or(|file| file.as_str() != name) {
                        continue;
                    }
                    let mut row = json!({ "section": section });
                    if app.root.as_str() != "." {
                        row["app"] = json!(app.root);
                    }
                    let fields = facts[section.key()][index].as_object();
                    for (key, value) in fields.into_iter().flatten() {
                        is_plain_from_source &= *value != Value::Null;
                        row[key] = value.clone();
                    }
                    if row.get("owner").or(row.get("plugin")).is_some() {
                        notes.extend(guide.remarks(section));
                    }
                    rows.push(row.to_string());
                }
            }
        }
        if rows.is_empty() {
            let hint = match nearest(name, names) {
                Some(other) => format!("Did you mean `{other}`?"),
                None if name.starts_with('/') => "find_route takes a URL.".to_owned(),
                None => "list_items gives the names.".to_owned(),
            };
            let noun = self.section.map_or("item", Section::noun);
            return Ok(Reply::new(format!("No {noun} is named `{name}`. {hint}")));
        }
        let mut reply = Reply::new(rows.join("\n")).with_notes(notes);
        reply.is_plain_from_source = is_plain_from_source;
        Ok(reply)
    }
}
