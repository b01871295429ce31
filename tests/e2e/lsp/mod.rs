//! `agentsmap lsp`, as an editor sees it.

mod bun;
mod diagnostics;
mod fixes;
mod focused;
mod guards;
mod lenses;
mod lifecycle;
mod navigation;
mod opt_in;
mod trust;
mod unsaved;
mod writing;

use serde_json::{Value, json};

use crate::harness::{Editor, PAGE, Project, tool};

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

/// Two Next.js apps and a package of components.
fn monorepo() -> Project {
    let project = Project::empty();
    project.write("package.json", r#"{ "workspaces": ["apps/*", "packages/*"] }"#);
    project.write("packages/ui/package.json", "{}");
    for app in ["apps/blog", "apps/shop"] {
        project.write(&format!("{app}/package.json"), r#"{ "dependencies": { "next": "15" } }"#);
        project.write(&format!("{app}/app/page.tsx"), PAGE);
    }
    project
}

/// The status of the only project, once it has `state`.
#[track_caller]
fn wait_for_state(editor: &mut Editor, state: &str) -> Value {
    let status = |editor: &Editor| {
        editor.messages("agentsmap/status").pop().map(|it| it["params"]["projects"][0].clone())
    };
    editor.wait_until(state, |editor| status(editor).is_some_and(|it| it["state"] == state));
    status(editor).unwrap()
}
