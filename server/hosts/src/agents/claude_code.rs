//! Claude Code. What it loads is in <https://code.claude.com/docs/en/memory#agents-md>.

use std::cell::LazyCell;
use std::env;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::agent::{Agent, Event, Loading, block, deny, downwards, nested_answer};
use crate::import::with_imports;
use crate::scope::{Pattern, Scope, read_json, strings};
use crate::setup::hosts::{Host, claude_folder};

const CLAUDE_FILES: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const AGENTS_FILES: [&str; 2] = ["AGENTS.md", ".claude/AGENTS.md"];
/// The names of the built-in plugin that reads AGENTS.md.
const PLUGINS: [&str; 2] = ["cc-plugin-agents-md@builtin", "agents-md@builtin"];
const FIRST_NATIVE_VERSION: [u32; 3] = [2, 1, 277];

pub static CLAUDE_CODE: Agent = Agent {
    name: "claude-code",
    title: "Claude Code",
    user_folder: claude_folder,
    project_folder: ".claude",
    hooks_name: "settings.json",
    events: &[
        (Event::Start, "SessionStart", None),
        (Event::Prompt, "UserPromptSubmit", None),
        (Event::Subagent, "SubagentStart", None),
        (
            Event::BeforeTool,
            "PreToolUse",
            Some("Edit|MultiEdit|NotebookEdit|Write|Bash|PowerShell"),
        ),
        (Event::AfterTool, "PostToolUse", Some("Edit|MultiEdit|Write|Bash|PowerShell")),
        (Event::AfterFailure, "PostToolUseFailure", Some("Bash|PowerShell")),
        (Event::Stop, "Stop", None),
        (Event::SubagentStop, "SubagentStop", None),
    ],
    is_flat: false,
    timeout: ("timeout", 10),
    servers: &[Host::ClaudeCode],
    lists_context: false,
    has_sent: |_| false,
    answer: nested_answer,
    send_back: block,
    refuse: deny,
    mute: &[],
    readers: &["Explore", "Plan"],
    room: 10_000,
    loads,
    forgets_start: false,
    rivals: (&CLAUDE_FILES, "Run `agentsmap setup`, or `agentsmap setup --native`"),
    obstacle: |_, _| None,
};

fn loads(scope: &Scope) -> Loading {
    let folder = &scope.folder;
    let home = etcetera::home_dir().ok().and_then(|home| dunce::canonicalize(home).ok());
    let home = home.unwrap_or_default();
    let config = env::var_os("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty());
    let config = config.map_or_else(|| home.join(".claude"), PathBuf::from);
    let [user, shared, local] = [
        config.join("settings.json"),
        folder.join(".claude/settings.json"),
        folder.join(".claude/settings.local.json"),
    ]
    .map(|file| read_json(&file).unwrap_or_default());

    let above = |names: &[&str]| -> Vec<PathBuf> {
        let paths = folder.ancestors().flat_map(|it| names.iter().map(move |name| it.join(name)));
        paths.filter(|path| path.is_file()).collect()
    };
    let mut files = above(&CLAUDE_FILES);
    let own = [config.join("CLAUDE.md"), home.join(".claude/CLAUDE.md")];
    files.retain(|file| !own.contains(file));
    match mode(&user) {
        Some("managed-only") => return Loading::default(),
        Some("claude-md") => {}
        Some("claude-md-and-agents-md") => files.extend(above(&AGENTS_FILES)),
        _ if files.is_empty() => files = above(&AGENTS_FILES),
        _ => {}
    }
    let excludes = [&user, &shared, &local].map(|settings| &settings["claudeMdExcludes"]);
    let excludes: Vec<_> = excludes.into_iter().flat_map(strings).map(Pattern::new).collect();
    let is_excluded = |file: &Path| excludes.iter().any(|pattern| pattern.matches(file));
    files.retain(|file| !is_excluded(file));

    // A project's import from outside the working folder waits for the user's approval.
    let is_approved = LazyCell::new(|| {
        let state = Host::ClaudeCode.servers_file(agentsmap_protocol::Scope::User, folder).ok();
        let state = state.and_then(|it| read_json(&it)).unwrap_or_default();
        let approves = |it: &Path| {
            state["projects"][&*it.to_string_lossy()]["hasClaudeMdExternalIncludesApproved"] == true
        };
        approves(folder) || approves(&scope.top)
    });
    let mut files = with_imports(files, &|path| path.starts_with(folder) || *is_approved);
    files.extend(with_imports(
        Vec::from_iter(Some(config.join("CLAUDE.md")).filter(|it| !is_excluded(it))),
        &|_| true,
    ));
    let ours = if excludes.is_empty() {
        Vec::new()
    } else {
        downwards(scope, &["AGENTS.md", ".claude/AGENTS.md", "AGENTS.local.md"])
    };
    let excluded = ours.into_iter().filter(|it| is_excluded(it) && !files.contains(it)).collect();
    Loading { excluded, ..Loading::whole(files) }
}

/// The "Project instructions" setting, as it takes effect.
fn mode(settings: &Value) -> Option<&str> {
    let is_off = PLUGINS.iter().any(|id| settings["enabledPlugins"][id] == false);
    if is_off || version().is_some_and(|version| version < FIRST_NATIVE_VERSION) {
        return Some("claude-md");
    }
    PLUGINS
        .iter()
        .find_map(|id| settings["pluginConfigs"][id]["options"]["instructionFiles"].as_str())
}

/// Reads the host's version from `AI_AGENT=claude-code_2-1-280_agent`, or else from its path.
fn version() -> Option<[u32; 3]> {
    let parse = |text: &str| {
        let numbers: Option<Vec<u32>> = text.split(['-', '.']).map(|it| it.parse().ok()).collect();
        numbers?.try_into().ok()
    };
    let agent = env::var("AI_AGENT").unwrap_or_default();
    let program = env::var("CLAUDE_CODE_EXECPATH").unwrap_or_default().replace('\\', "/");
    let after =
        |text: &str, prefix: &str| parse(text.split_once(prefix)?.1.split(['_', '/']).next()?);
    (after(&agent, "claude-code_").or_else(|| after(&agent, "claude-code/")))
        .or_else(|| after(&program, "/claude/versions/"))
        .or_else(|| after(&program, "/claude-code/"))
}
