//! Gemini CLI.

use std::env;
use std::path::Path;

use super::agent::{Agent, Event, Loading, downwards, nested_answer};
use crate::import::with_imports;
use crate::scope::{Scope, read_json};
use crate::setup::context;
use crate::setup::hosts::{Host, gemini_folder};

pub static GEMINI: Agent = Agent {
    name: "gemini",
    title: "Gemini CLI",
    user_folder: gemini_folder,
    project_folder: ".gemini",
    hooks_name: "settings.json",
    events: &[
        (Event::Start, "SessionStart", None),
        (Event::Prompt, "BeforeAgent", None),
        (Event::AfterTool, "AfterTool", Some("replace|write_file|run_shell_command")),
    ],
    is_flat: false,
    timeout: ("timeout", 10_000),
    servers: &[Host::Gemini],
    lists_context: true,
    has_sent: |request| {
        let session = env::var("GEMINI_SESSION_ID");
        session.is_ok_and(|it| request["session_id"] == it)
            || ["BeforeAgent", "AfterTool"].iter().any(|it| request["hook_event_name"] == *it)
    },
    answer: nested_answer,
    room: 10_000,
    loads,
    forgets_prompts: true,
    forgets_start: true,
    rivals: (&["GEMINI.md"], "Run `agentsmap setup --host gemini`"),
    obstacle,
};

/// It reads a project's settings only from the folder that it starts in.
fn loads(scope: &Scope) -> Loading {
    let mut folders = [scope.folder.join(".gemini")].into_iter().chain(gemini_folder());
    let chosen = folders.find_map(|it| context::names(&it.join("settings.json")));
    let chosen = chosen.unwrap_or_else(|| vec!["GEMINI.md".to_owned()]);
    let names: Vec<&str> = chosen.iter().map(String::as_str).collect();
    Loading::whole(with_imports(downwards(scope, &names), &|_| true))
}

fn obstacle(hooks: &Path) -> Option<&'static str> {
    let is_off = read_json(hooks)?["hooksConfig"]["enabled"] == false;
    is_off.then_some(
        "`hooksConfig.enabled` switches the hooks of Gemini CLI off. Take that setting out",
    )
}
