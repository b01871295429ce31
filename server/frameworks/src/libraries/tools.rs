//! The section of tools, which several libraries fill.

use agentsmap_db::{Place, project};
use agentsmap_protocol::{Section, Tool};

use crate::Db;
use crate::library::Draft;

const OPENING: &str =
    "Add one beside these, with the AI SDK's `tool()` or an MCP server's `registerTool`.";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Found {
    pub name: String,
    pub description: Option<String>,
    pub place: Place,
}

/// Adds tools to the app's, which stay sorted by name.
pub(super) fn add(db: &dyn Db, found: Vec<Found>, draft: &mut Draft) {
    if found.is_empty() {
        return;
    }
    for Found { name, description, place } in found {
        let file = project::relative(db, place.file).clone();
        let tool = Tool { name, file, description, input: None, output: None };
        if !draft.facts.tools.contains(&tool) {
            draft.notes.define(Section::Tools, &tool.name, place);
            draft.facts.tools.push(tool);
        }
    }
    draft.facts.tools.sort_by_cached_key(|it| (it.name.clone(), project::rank(db, &it.file)));
    draft.open(Section::Tools, OPENING);
}
