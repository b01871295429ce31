//! Codex CLI.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::agent::{Agent, Event, Loaded, Loading, block, deny, nested_answer};
use super::codex_trust;
use crate::scope::{Scope, read_text};
use crate::setup::hosts::{Host, codex_folder};

const OVERRIDE: &str = "AGENTS.override.md";
const DEFAULT_BYTES: usize = 32 << 10;

pub static CODEX: Agent = Agent {
    name: "codex",
    title: "Codex",
    user_folder: codex_folder,
    project_folder: ".codex",
    hooks_name: "hooks.json",
    events: &[
        (Event::Start, "SessionStart", None),
        (Event::Prompt, "UserPromptSubmit", None),
        (Event::Subagent, "SubagentStart", None),
        (Event::BeforeTool, "PreToolUse", Some("apply_patch|Edit|Write|Bash")),
        (Event::AfterTool, "PostToolUse", Some("apply_patch|Edit|Write|Bash")),
        (Event::Stop, "Stop", None),
        (Event::SubagentStop, "SubagentStop", None),
    ],
    is_flat: false,
    timeout: ("timeout", 10),
    servers: &[Host::Codex],
    lists_context: false,
    has_sent: |request| {
        let transcript =
            request["transcript_path"].as_str().and_then(|it| it.rsplit(['/', '\\']).next());
        request["turn_id"].is_string()
            || transcript.is_some_and(|name| name.starts_with("rollout-"))
    },
    answer: nested_answer,
    send_back: block,
    refuse: deny,
    mute: &[],
    readers: &[],
    // It takes about 2,500 tokens.
    room: 7_500,
    loads,
    forgets_start: false,
    rivals: (&[OVERRIDE], "Delete that file, or add it to `targets` in .agents-md.json"),
    obstacle,
};

/// One file of each folder, until their bytes reach a cap.
fn loads(scope: &Scope) -> Loading {
    let configs = [Ok(scope.top.join(".codex")), codex_folder()].map(config_in);
    let cap = configs.iter().flatten().find_map(|it| it.get("project_doc_max_bytes")?.as_integer());
    let mut room = cap.and_then(|it| usize::try_from(it).ok()).unwrap_or(DEFAULT_BYTES);
    let mut loading = Loading::default();
    for folder in scope.downwards() {
        let mut files = [OVERRIDE, "AGENTS.md"]
            .into_iter()
            .filter_map(|it| dunce::canonicalize(folder.join(it)).ok());
        let Some(real) = files.next() else { continue };
        loading.excluded.extend(files.filter(|other| *other != real));
        let size = real.metadata().map_or(0, |it| usize::try_from(it.len()).unwrap_or(usize::MAX));
        loading.files.push(Loaded { real, cut_at: (size > room).then_some(room) });
        room = room.saturating_sub(size);
    }
    loading
}

fn obstacle(hooks: &Path, root: &Path) -> Option<&'static str> {
    let [shared, own] = [Ok(root.join(".codex")), codex_folder()].map(config_in);
    let mut configs = shared.iter().chain(&own);
    if configs.find_map(|it| it.get("features")?.get("hooks")?.as_bool()) == Some(false) {
        return Some(
            "`hooks = false` under `[features]` in config.toml switches the hooks of Codex off. Take that setting out",
        );
    }
    codex_trust::obstacle(hooks, &own.unwrap_or_default())
}

fn config_in(folder: Result<PathBuf>) -> Option<toml::Table> {
    read_text(&folder.ok()?.join("config.toml"))?.parse().ok()
}
