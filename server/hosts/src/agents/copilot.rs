//! Copilot CLI, and VS Code, which reads the same hooks.

use std::env;

use serde_json::{Value, json};

use super::agent::{Agent, Event, Loading, downwards, nested_answer};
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
        (Event::AfterTool, "PostToolUse", None),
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
    room: 10_000,
    loads: |scope| {
        Loading::whole(downwards(
            scope,
            &["AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md"],
        ))
    },
    forgets_prompts: false,
    forgets_start: true,
    rivals: (&[], ""),
    obstacle: |_| None,
};

/// The CLI reads only the outer key, and VS Code only the inner one.
fn answer(event: &str, context: &str) -> Value {
    let mut answer = if is_cli() { json!({}) } else { nested_answer(event, context) };
    answer["additionalContext"] = context.into();
    answer
}

fn is_cli() -> bool {
    env::var_os("COPILOT_CLI").is_some()
}
