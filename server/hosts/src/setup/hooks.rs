//! Our hooks in Claude Code's settings.

use anyhow::Result;
use serde_json::{Value, json};

use super::json::Document;
use super::program::{Invocation, NAME, Program};

pub const EVENTS: [&str; 3] = ["SessionStart", "UserPromptSubmit", "SubagentStart"];
/// Without this hook, an agent hears of what its edit broke only at the next prompt.
const AFTER_TOOL: &str = "PostToolUse";
const EDITING_TOOLS: &str = "Edit|MultiEdit|Write|Bash|PowerShell";
const TIMEOUT_SECONDS: u32 = 10;

/// A command hook, ours or not.
pub struct Hook {
    pub event: String,
    pub invocation: Invocation,
    /// The command and its arguments, as written.
    pub line: String,
    group: String,
    pointer: String,
}

pub fn add(text: Option<&str>, program: &Program) -> Result<String> {
    let mut document = Document::parse(text.unwrap_or_default())?;
    let wanted = entry(program)?;
    document.ensure("", "hooks", &json!({}))?;
    for event in EVENTS.into_iter().chain([AFTER_TOOL]) {
        document.ensure("/hooks", event, &json!([]))?;
        let Some(hook) = all(&document).into_iter().find(|it| it.event == event && it.is_ours())
        else {
            let group = match event {
                AFTER_TOOL => json!({ "matcher": EDITING_TOOLS, "hooks": [wanted] }),
                _ => json!({ "hooks": [wanted] }),
            };
            document.add(&format!("/hooks/{event}"), None, &group)?;
            continue;
        };
        // Only the command is replaced, because the user may have set the hook's timeout and
        // matcher.
        document.set(&hook.pointer, "command", &wanted["command"])?;
        let args = format!("{}/args", hook.pointer);
        match wanted.get("args") {
            Some(wanted) => document.set(&hook.pointer, "args", wanted)?,
            None if document.value.pointer(&args).is_some() => document.remove(&args)?,
            None => {}
        }
    }
    Ok(document.text)
}

/// `kept` are the places that stay even when empty.
pub fn remove(text: &str, kept: &[String]) -> Result<String> {
    let mut document = Document::parse(text)?;
    let ours: Vec<Hook> = all(&document).into_iter().filter(Hook::is_ours).collect();
    for hook in ours.iter().rev() {
        document.remove(&hook.pointer)?;
        if document.value.pointer(&format!("{}/hooks/0", hook.group)).is_none() {
            document.remove(&hook.group)?;
            document.prune(&format!("/hooks/{}", hook.event), kept)?;
            document.prune("/hooks", kept)?;
        }
    }
    Ok(if ours.is_empty() { text.to_owned() } else { document.text })
}

/// The hooks, and `disableAllHooks`.
pub fn read(text: &str) -> Result<(Vec<Hook>, Option<bool>)> {
    let document = Document::parse(text)?;
    Ok((all(&document), document.value["disableAllHooks"].as_bool()))
}

impl Hook {
    pub fn is_ours(&self) -> bool {
        self.invocation.arguments().is_some_and(|arguments| arguments == ["hook"])
    }
}

/// Builds the hook's entry, as a shell line wherever that is safe. A host too old for `args` would
/// run us without arguments, and the usage error's status 2 would erase the user's prompt.
fn entry(program: &Program) -> Result<Value> {
    let mut entry = json!({ "type": "command" });
    match program {
        // On Windows the host's shell may be Bash or PowerShell, which quote differently.
        Program::Absolute(path) if cfg!(windows) => {
            entry["command"] = json!(path);
            entry["args"] = json!(["hook"]);
        }
        Program::Absolute(path) => {
            entry["command"] = json!(format!("{} hook", shlex::try_quote(path)?));
        }
        Program::OnPath => entry["command"] = json!(format!("{NAME} hook")),
        Program::Installed(path) => {
            entry["command"] = json!(format!("\"${{CLAUDE_PROJECT_DIR}}/{path}\" hook"));
        }
    }
    entry["timeout"] = json!(TIMEOUT_SECONDS);
    Ok(entry)
}

fn all(document: &Document) -> Vec<Hook> {
    fn items(value: &Value) -> impl Iterator<Item = (usize, &Value)> {
        value.as_array().into_iter().flatten().enumerate()
    }
    let mut hooks = Vec::new();
    for (event, groups) in document.value["hooks"].as_object().into_iter().flatten() {
        for (index, group) in items(groups) {
            let place = format!("/hooks/{event}/{index}");
            for (index, hook) in items(&group["hooks"]) {
                let invocation = match (hook["command"].as_str(), hook.get("args")) {
                    (Some(line), None) => Invocation(shlex::split(line).unwrap_or_default()),
                    _ => super::servers::invocation(hook),
                };
                let pointer = format!("{place}/hooks/{index}");
                let line = super::servers::invocation(hook).0.join(" ");
                hooks.push(Hook {
                    event: event.clone(),
                    invocation,
                    line,
                    group: place.clone(),
                    pointer,
                });
            }
        }
    }
    hooks
}
