//! Copilot CLI, and VS Code, which reads the same hooks.

use std::env;
use std::path::Path;

use serde_json::{Value, json};

use super::agent::{Agent, Event, Loading, block, deny, downwards, nested_answer};
use crate::import::with_imports;
use crate::scope::{Scope, read_json};
use crate::setup::hosts::{Host, copilot_folder};

pub static COPILOT: Agent = Agent {
    name: "copilot",
    title: "Copilot",
    user_folder: copilot_folder,
    project_folder: ".github",
    hooks_name: "hooks/agentsmap.json",
    // With a capital, an event's payload is like Claude Code's.
    events: &[
        (Event::Start, "SessionStart", None),
        (Event::Prompt, "UserPromptSubmit", None),
        (Event::Subagent, "SubagentStart", None),
        (Event::BeforeTool, "PreToolUse", Some("Bash|Edit|Write")),
        (Event::AfterTool, "PostToolUse", Some("Bash|Edit|Write")),
        (Event::AfterFailure, "PostToolUseFailure", Some("Bash")),
        // A subagent's turn ends with this event too.
        (Event::Stop, "Stop", None),
    ],
    is_flat: true,
    timeout: ("timeoutSec", 10),
    servers: &[Host::Copilot, Host::Vscode],
    lists_context: false,
    // Claude Code inherits the variable if it is started from Copilot, and sends no time.
    has_sent: |request| {
        is_cli() && (!request["timestamp"].is_null() || env::var_os("CLAUDECODE").is_none())
    },
    answer,
    send_back,
    refuse,
    mute: &[],
    readers: &["explore"],
    room: 10_000,
    loads,
    forgets_start: true,
    rivals: (&[], ""),
    obstacle,
};

/// The CLI reads only the outer key, and VS Code only the inner one.
fn answer(event: &str, context: &str) -> Value {
    let mut answer = if is_cli() { json!({}) } else { nested_answer(event, context) };
    answer["additionalContext"] = context.into();
    answer
}

fn send_back(event: &str, reason: &str) -> Value {
    let mut answer = block(event, reason);
    if !is_cli() {
        answer["hookSpecificOutput"] =
            json!({ "hookEventName": event, "decision": "block", "reason": reason });
    }
    answer
}

fn refuse(event: &str, reason: &str) -> Value {
    let mut answer = if is_cli() { json!({}) } else { deny(event, reason) };
    (answer["permissionDecision"], answer["permissionDecisionReason"]) =
        ("deny".into(), reason.into());
    answer
}

/// It follows `@` imports in all of its files but GEMINI.md. Despite its docs, it does not load
/// `.claude/CLAUDE.md`.
fn loads(scope: &Scope) -> Loading {
    let names = ["AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md"];
    let mut files = with_imports(downwards(scope, &names), &|path| path.starts_with(&scope.top));
    let mut others = downwards(scope, &["GEMINI.md"]);
    others.retain(|it| !files.contains(it));
    files.extend(others);
    Loading::whole(files)
}

fn obstacle(hooks: &Path, root: &Path) -> Option<&'static str> {
    let is_off = |file: &Path| read_json(file)?["disableAllHooks"].as_bool();
    let folder = root.join(".github/copilot");
    let mut settings =
        ["settings.local.json", "settings.json"].into_iter().map(|it| folder.join(it));
    (is_off(hooks) == Some(true) || settings.find_map(|it| is_off(&it)) == Some(true))
        .then_some("`disableAllHooks` switches the hooks of Copilot off. Take it out of its settings or its file of hooks")
}

fn is_cli() -> bool {
    env::var_os("COPILOT_CLI").is_some()
}
