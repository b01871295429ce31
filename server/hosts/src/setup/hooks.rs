//! Our hooks in a host's settings.

use std::path::Path;

use agentsmap_protocol::Scope;
use anyhow::Result;
use serde_json::{Value, json};

use super::json::Document;
use super::note::{Addition, Note};
use super::program::{Invocation, NAME, Program, THROUGH_NPX};
use crate::agents::Agent;
use crate::scope::read_text;

/// Claude Code needs these. Without its other hooks, it only hears later of what an edit broke.
pub const EVENTS: [&str; 3] = ["SessionStart", "UserPromptSubmit", "SubagentStart"];

/// Ends each command, in any shell. Most hosts take the status 2 as an order to block, and Gemini CLI
/// also takes the 127 of a missing program so.
const NEVER_FAILS: &str = " ; exit 0";

/// A command hook, ours or not.
pub struct Hook {
    pub event: String,
    pub invocation: Invocation,
    /// The command and its arguments, as written.
    pub line: String,
    group: String,
    pointer: String,
}

pub fn add(text: Option<&str>, agent: &Agent, program: &Program, root: &Path) -> Result<String> {
    let mut document = Document::parse(text.unwrap_or_default())?;
    let wanted = entry(agent, program, root)?;
    if agent.is_flat && document.value["version"].is_null() {
        document.set("", "version", &json!(1))?;
    }
    document.ensure("", "hooks", &json!({}))?;
    for &(_, event, matcher) in agent.events {
        document.ensure("/hooks", event, &json!([]))?;
        let Some(hook) = all(&document).into_iter().find(|it| it.event == event && it.is_ours())
        else {
            let group = match matcher {
                Some(tools) if agent.is_flat => {
                    let mut entry = wanted.clone();
                    entry["matcher"] = json!(tools);
                    entry
                }
                None if agent.is_flat => wanted.clone(),
                Some(tools) => json!({ "matcher": tools, "hooks": [wanted] }),
                None => json!({ "hooks": [wanted] }),
            };
            document.add(&format!("/hooks/{event}"), None, &group)?;
            continue;
        };
        if let Some(tools) = matcher.filter(|_| agent.is_flat)
            && document.value.pointer(&format!("{}/matcher", hook.group)).is_none()
        {
            document.set(&hook.group, "matcher", &json!(tools))?;
        }
        if hook.invocation.is_users_choice(root) && hook.names_its_host() != agent.is_default() {
            continue;
        }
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

pub fn remove(text: &str, note: &Note) -> Result<String> {
    let mut document = Document::parse(text)?;
    let (ours, theirs): (Vec<_>, Vec<_>) = all(&document).into_iter().partition(|hook| {
        hook.is_ours() && document.has_comments(&hook.pointer).is_ok_and(|has| !has)
    });
    for hook in ours.iter().rev() {
        document.remove(&hook.pointer)?;
        if hook.group != hook.pointer
            && document.value.pointer(&format!("{}/hooks/0", hook.group)).is_none()
            && !document.has_comments(&hook.group)?
        {
            document.remove(&hook.group)?;
        }
        document.prune(&format!("/hooks/{}", hook.event), &note.kept)?;
        document.prune("/hooks", &note.kept)?;
    }
    // Hooks that the user has added since may need the version.
    let is_spent =
        note.has(Addition::VersionBesideHooks) || note.has(Addition::Version) && theirs.is_empty();
    if is_spent && document.value["version"] == 1 {
        document.remove("/version")?;
    }
    Ok(if ours.is_empty() { text.to_owned() } else { document.text })
}

/// Whether a version is all that these settings hold.
pub fn is_only_a_version(text: &str) -> bool {
    Document::parse(text).is_ok_and(|document| document.value == json!({ "version": 1 }))
}

/// The hooks, and `disableAllHooks`.
pub fn read(text: &str) -> Result<(Vec<Hook>, Option<bool>)> {
    let document = Document::parse(text)?;
    Ok((all(&document), document.value["disableAllHooks"].as_bool()))
}

impl Hook {
    pub fn is_ours(&self) -> bool {
        self.invocation.arguments().is_some_and(|arguments| arguments == ["hook"])
            || self.names_its_host()
    }

    /// Why `remove` has left this hook, if it seems to run ours.
    pub fn why_left(&self) -> Option<&'static str> {
        let (_, rest) = self.line.split_once(NAME)?;
        rest.contains(" hook").then(|| match self.is_ours() {
            true => "it holds a comment of yours. Delete it by hand",
            false => "its command does more than run agentsmap. Edit it by hand",
        })
    }

    pub fn names_its_host(&self) -> bool {
        matches!(self.invocation.arguments(), Some([command, flag, _]) if command == "hook" && flag == "--host")
    }
}

/// Builds the hook's entry, as a line for any shell wherever there is one.
fn entry(agent: &Agent, program: &Program, root: &Path) -> Result<Value> {
    let mut entry = json!({ "type": "command" });
    let start = match program {
        // On Windows the host's shell may be Bash or PowerShell, which quote differently.
        Program::Absolute(path) if cfg!(windows) && agent.is_default() => {
            (entry["command"], entry["args"]) = (json!(path), json!(["hook"]));
            None
        }
        Program::Absolute(path) if cfg!(windows) => {
            let path = path.replace('\\', "/");
            let is_plain = path.chars().all(|it| it.is_alphanumeric() || "/:._-".contains(it));
            Some(if is_plain { path } else { format!("& '{}'", path.replace('\'', "''")) })
        }
        Program::Absolute(path) => Some(shlex::try_quote(path)?.into_owned()),
        Program::OnPath => Some(NAME.to_owned()),
        // PowerShell refuses a line that starts with a quote.
        Program::Installed(path) if agent.is_default() => {
            Some(match Program::launcher(path, root) {
                Some(script) => format!("node \"${{CLAUDE_PROJECT_DIR}}/{script}\""),
                None => format!("\"${{CLAUDE_PROJECT_DIR}}/{path}\""),
            })
        }
        Program::Installed(_) => Some(THROUGH_NPX.join(" ")),
    };
    if let Some(start) = start {
        let host =
            if agent.is_default() { String::new() } else { format!(" --host {}", agent.name) };
        entry["command"] = json!(format!("{start} hook{host}{NEVER_FAILS}"));
    }
    entry[agent.timeout.0] = json!(agent.timeout.1);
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
            let inner = items(&group["hooks"])
                .map(|(index, hook)| (format!("{place}/hooks/{index}"), hook));
            for (pointer, hook) in inner.chain(group.get("command").map(|_| (place.clone(), group)))
            {
                let invocation = match (hook["command"].as_str(), hook.get("args")) {
                    (Some(line), None) => {
                        let line = line.strip_suffix(NEVER_FAILS).unwrap_or(line);
                        Invocation(shlex::split(line).unwrap_or_default())
                    }
                    _ => super::servers::invocation(hook),
                };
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

/// Our hooks in the settings that `agent` reads for the project at `root`.
pub fn installed(agent: &Agent, root: &Path) -> Vec<Hook> {
    let files = [Scope::User, Scope::Project, Scope::Local]
        .into_iter()
        .filter_map(|it| agent.hooks_file(it, root).ok());
    let hooks = files.filter_map(|path| read(&read_text(&path)?).ok()).flat_map(|(hooks, _)| hooks);
    hooks.filter(Hook::is_ours).collect()
}
