//! The tools. A new one is a file here and a line in [`ALL`].

mod describe_item;
mod find_route;
mod list_findings;
mod list_items;
mod question;
mod where_to_add;

use agentsmap_engine::Snapshot;
use anyhow::{Context, Result};
use question::Question;
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::generate::SchemaSettings;

use super::reply::Reply;

pub static ALL: &[Entry] = &[
    Entry::of::<find_route::FindRoute>(),
    Entry::of::<list_items::ListItems>(),
    Entry::of::<describe_item::DescribeItem>(),
    Entry::of::<where_to_add::WhereToAdd>(),
    Entry::of::<list_findings::ListFindings>(),
];

pub type Call = Box<dyn FnOnce(&Snapshot) -> Result<Reply>>;

pub struct Entry {
    pub name: &'static str,
    /// Reads the arguments, before any work is done for them.
    pub prepare: fn(JsonObject) -> Result<Call>,
    description: &'static str,
    schema: fn() -> JsonObject,
}

impl Entry {
    const fn of<Q: Question + 'static>() -> Self {
        Self {
            name: Q::NAME,
            prepare: prepare::<Q>,
            description: Q::DESCRIPTION,
            schema: schema::<Q>,
        }
    }

    pub fn listing(&self) -> Tool {
        let annotations = ToolAnnotations::new().read_only(true).open_world(false);
        Tool::new(self.name, self.description, (self.schema)()).with_annotations(annotations)
    }
}

fn prepare<Q: Question + 'static>(arguments: JsonObject) -> Result<Call> {
    let question: Q = serde_json::from_value(arguments.into())
        .with_context(|| format!("Wrong arguments for {}", Q::NAME))?;
    Ok(Box::new(|db| {
        if question.needs_app() && !db.has_apps() {
            return Ok(Reply::new(format!(
                "Found no app of a supported framework in {}. If it is elsewhere, start the server \
                 as `agentsmap mcp <folder>`. list_findings, and where_to_add with a `path`, work without one.",
                db.root().display()
            )));
        }
        question.answer(db)
    }))
}

/// Builds a tool's input schema without `$ref`, which some hosts do not follow.
fn schema<Q: Question>() -> JsonObject {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        (settings.inline_subschemas, settings.meta_schema) = (true, None);
    });
    let mut schema = settings.into_generator().into_root_schema_for::<Q>();
    schema.remove("title");
    std::mem::take(schema.ensure_object())
}
