//! `agentsmap lsp`, as an editor sees it.

mod diagnostics;
mod fixes;
mod lenses;
mod lifecycle;
mod navigation;
mod trust;
mod writing;

use serde_json::json;

use crate::harness::{Project, tool};

const AGENT: &str = "app/agents/host.ts";
const TOOL: &str = "app/tools/brew.ts";
const MANIFEST: &str = "AGENTS.md";
/// What a tool's row has only once its module has run.
const SCHEMA: &str = r#""required":["id"]"#;

/// An app with one agent, which lists one tool. It has no manifest, and no trust.
fn shop() -> Project {
    let project = Project::app(
        "//- app/agents/host.ts
         import { defineAgent } from 'patties/ai';
         export default defineAgent({
           name: 'host',
           model: 'small',
           systemPrompt: 'Thé 🍵', tools: ['brew'],
         });",
    );
    project.write(TOOL, tool("brew", "", "'Brews'"));
    project
}

/// A statement that leaves `../ran`, which holds the id of its process.
fn footprint(project: &Project) -> String {
    format!("await Bun.write({}, `${{process.pid}}`);", json!(project.path("../ran")))
}
