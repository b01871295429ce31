//! Gemini CLI.

use std::env;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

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
        (Event::BeforeTool, "BeforeTool", Some("replace|write_file|run_shell_command")),
        (Event::AfterTool, "AfterTool", Some("replace|write_file|run_shell_command")),
        (Event::Stop, "AfterAgent", None),
    ],
    is_flat: false,
    timeout: ("timeout", 10_000),
    servers: &[Host::Gemini],
    lists_context: true,
    has_sent: |request| {
        let session = env::var("GEMINI_SESSION_ID");
        session.is_ok_and(|it| request["session_id"] == it)
            || ["BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"]
                .iter()
                .any(|it| request["hook_event_name"] == *it)
    },
    answer,
    send_back: |_, reason| json!({ "decision": "deny", "reason": reason }),
    refuse: |_, reason| json!({ "decision": "deny", "reason": reason }),
    mute: &[],
    readers: &[],
    room: 10_000,
    loads,
    forgets_start: true,
    rivals: (&["GEMINI.md"], "Run `agentsmap setup --host gemini`"),
    obstacle,
};

/// It escapes angle brackets, and no answer avoids that. So we say how to read them.
fn answer(event: &str, context: &str) -> Value {
    const NOTE: &str = "\n\nAbove, &lt; and &gt; stand for angle brackets.";
    let note = if context.contains(['<', '>']) { NOTE } else { "" };
    nested_answer(event, &format!("{context}{note}"))
}

/// It reads a project's settings only from the folder that it starts in.
fn loads(scope: &Scope) -> Loading {
    let mut folders = [scope.folder.join(".gemini")].into_iter().chain(gemini_folder());
    let chosen = folders.find_map(|it| context::names(&it.join("settings.json")));
    let chosen = chosen.iter().flatten().map(String::as_str);
    let names: Vec<&str> = chosen.chain([context::DEFAULT]).collect();
    Loading::whole(with_imports(downwards(scope, &names), &|_| true))
}

fn obstacle(hooks: &Path, root: &Path) -> Option<&'static str> {
    if read_json(hooks).is_some_and(|it| it["hooksConfig"]["enabled"] == false) {
        return Some(
            "`hooksConfig.enabled` switches the hooks of Gemini CLI off. Take that setting out",
        );
    }
    (!trusts(root)?).then_some(
        "Gemini CLI runs no hook, and loads no instructions, in a folder that it does not trust. Start it here, and trust this folder",
    )
}

/// Of the rules that cover `root`, the one with the longest path decides.
fn trusts(root: &Path) -> Option<bool> {
    let folder = gemini_folder().ok()?;
    let settings = read_json(&folder.join("settings.json")).unwrap_or_default();
    if let Some(is_trusted) =
        env::var("GEMINI_CLI_TRUST_WORKSPACE").ok().and_then(|it| it.parse().ok())
    {
        return Some(is_trusted);
    }
    if settings["security"]["folderTrust"]["enabled"] == false {
        return Some(true);
    }
    let file = env::var_os("GEMINI_CLI_TRUSTED_FOLDERS_PATH");
    let rules = read_json(&file.map_or(folder.join("trustedFolders.json"), PathBuf::from));
    let covers = |(path, level): &(&String, &Value)| {
        let folder = Path::new(path).ancestors().nth(usize::from(*level == "TRUST_PARENT"));
        folder.and_then(|it| dunce::canonicalize(it).ok()).is_some_and(|it| root.starts_with(it))
    };
    let rules = rules.iter().filter_map(Value::as_object).flatten();
    Some(rules.filter(covers).max_by_key(|it| it.0.len()).is_some_and(|it| it.1 != "DO_NOT_TRUST"))
}
