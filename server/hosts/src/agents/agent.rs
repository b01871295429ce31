//! All that we need to know of one host.

use std::path::{Path, PathBuf};

use agentsmap_protocol::Scope as Whose;
use anyhow::Result;
use serde_json::{Value, json};

use crate::scope::Scope;
use crate::setup::hosts::Host;

pub struct Agent {
    /// As `--host` takes it.
    pub name: &'static str,
    pub title: &'static str,
    /// The folder of the user's own settings, and the name of that of a project's.
    pub user_folder: fn() -> Result<PathBuf>,
    pub project_folder: &'static str,
    /// The file in either folder that holds hooks.
    pub hooks_name: &'static str,
    /// Each event's name, with the tools that it is limited to.
    pub events: &'static [(Event, &'static str, Option<&'static str>)],
    /// Its file has a `version`, and lists hooks without groups around them.
    pub is_flat: bool,
    /// A hook's key and value for ten seconds.
    pub timeout: (&'static str, u32),
    /// The lists of MCP servers that it reads.
    pub servers: &'static [Host],
    /// The file in which `context.fileName` must name AGENTS.md is that of its hooks.
    pub lists_context: bool,
    /// Whether it has sent this request to a hook that does not name its host.
    pub has_sent: fn(&Value) -> bool,
    /// From an event's name and the text for the agent.
    pub answer: fn(&str, &str) -> Value,
    /// From an event's name and the reason, the answer that makes the agent go on.
    pub send_back: fn(&str, &str) -> Value,
    /// From an event's name and the reason, the answer that keeps a tool from running.
    pub refuse: fn(&str, &str) -> Value,
    /// The events whose answer can carry no text. They only show us who changed what.
    pub mute: &'static [Event],
    /// The types of subagent that only read, and that start without the project's instructions.
    pub readers: &'static [&'static str],
    /// How many characters it takes from a hook.
    pub room: usize,
    pub loads: fn(&Scope) -> Loading,
    /// A resumed conversation has lost what a hook gave it at the start.
    pub forgets_start: bool,
    /// The files which show that a project uses it, and may keep AGENTS.md from it. Then, what to do.
    pub rivals: (&'static [&'static str], &'static str),
    /// Why the hooks in this file do not run in the project at this root, and then the fix.
    pub obstacle: fn(&Path, &Path) -> Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Start,
    Prompt,
    Subagent,
    BeforeTool,
    AfterTool,
    AfterFailure,
    Stop,
    SubagentStop,
}

impl Event {
    pub fn is_after_tool(self) -> bool {
        matches!(self, Self::AfterTool | Self::AfterFailure)
    }
}

/// What a conversation that starts in some folder has without us.
#[derive(Default)]
pub struct Loading {
    pub files: Vec<Loaded>,
    /// The real paths of the files that the user keeps from this host.
    pub excluded: Vec<PathBuf>,
}

pub struct Loaded {
    pub real: PathBuf,
    /// The host reads only this many of its bytes.
    pub cut_at: Option<usize>,
}

impl Agent {
    pub fn hooks_file(&self, whose: Whose, root: &Path) -> Result<PathBuf> {
        let folder = if whose == Whose::User {
            (self.user_folder)()?
        } else {
            root.join(self.project_folder)
        };
        let name = if whose == Whose::Local { "settings.local.json" } else { self.hooks_name };
        Ok(name.split('/').fold(folder, |path, part| path.join(part)))
    }

    /// Whether this user has ever run it.
    pub fn is_present(&self) -> bool {
        (self.user_folder)().is_ok_and(|folder| folder.is_dir())
    }

    pub fn event(&self, name: &str) -> Option<Event> {
        self.events.iter().find(|it| it.1.eq_ignore_ascii_case(name)).map(|it| it.0)
    }

    /// The hooks that the released `setup` wrote name no host.
    pub fn is_default(&self) -> bool {
        self.name == "claude-code"
    }
}

impl Loading {
    pub(super) fn whole(files: Vec<PathBuf>) -> Self {
        Self {
            files: files.into_iter().map(|real| Loaded { real, cut_at: None }).collect(),
            excluded: Vec::new(),
        }
    }
}

/// The real paths of the files with these names, from the top of the project down to the working folder.
pub(super) fn downwards(scope: &Scope, names: &[&str]) -> Vec<PathBuf> {
    let folders = scope.downwards();
    let paths = folders.flat_map(|folder| names.iter().map(move |name| folder.join(name)));
    paths.filter(|path| path.is_file()).filter_map(|path| dunce::canonicalize(path).ok()).collect()
}

/// The shape of Claude Code's answers, which other hosts have taken over.
pub(super) fn nested_answer(event: &str, context: &str) -> Value {
    json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": context } })
}

/// Claude Code's way to keep an agent from stopping, which other hosts have taken over.
pub(super) fn block(_event: &str, reason: &str) -> Value {
    json!({ "decision": "block", "reason": reason })
}

/// Claude Code's way to refuse a tool, which other hosts have taken over.
pub(super) fn deny(event: &str, reason: &str) -> Value {
    json!({ "hookSpecificOutput": {
        "hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": reason,
    } })
}
