//! Our entry in a host's list of MCP servers.

use std::path::Path;

use agentsmap_protocol::Scope;
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::hosts::Host;
use super::json::Document;
use super::program::{Invocation, NAME, Program, THROUGH_NPX};
use super::toml;

const OPEN_FOLDER: &str = "${workspaceFolder}";

pub fn add(
    text: Option<&str>,
    (host, scope): (Host, Scope),
    program: &Program,
    root: &Path,
) -> Result<String> {
    let text = text.unwrap_or_default();
    let old = entry(text, host)?;
    ensure!(
        old.as_ref().is_none_or(is_ours),
        "its server `{NAME}` runs another program. Rename that entry"
    );
    // Claude Desktop's entry names a project, which this run may be meant to change.
    if host != Host::ClaudeDesktop && old.as_ref().is_some_and(|it| it.is_users_choice(root)) {
        return Ok(text.to_owned());
    }
    let has_variables = matches!(host, Host::Vscode | Host::Cursor);
    let (command, mut args) = match program {
        Program::Absolute(path) => (path.clone(), Vec::new()),
        Program::OnPath => (NAME.to_owned(), Vec::new()),
        Program::Installed(path) if has_variables => {
            (format!("${{workspaceFolder}}/{path}"), Vec::new())
        }
        // These start a server in the working folder, which may be below the root.
        Program::Installed(_) if matches!(host, Host::Codex | Host::Copilot) => {
            (THROUGH_NPX[0].to_owned(), THROUGH_NPX[1..].to_vec())
        }
        Program::Installed(path) => (path.clone(), Vec::new()),
    };
    args.push("mcp");
    // The flags and the folder that the user gave it stay.
    let given = old.as_ref().and_then(|it| it.arguments()?.get(1..)).unwrap_or_default();
    let given = given.iter().map(String::as_str).filter(|it| *it != OPEN_FOLDER);
    let (flags, folders): (Vec<_>, Vec<_>) = given.partition(|it| it.starts_with('-'));
    // Some hosts may start a server outside the project, so they are given its folder. A user's own
    // entry also serves windows with no folder or several, so there the server asks for the roots.
    if host == Host::ClaudeDesktop {
        args.push(root.to_str().context("the project's path is not UTF-8. Rename it")?);
    } else if has_variables && scope != Scope::User && folders.is_empty() {
        args.push(OPEN_FOLDER);
    } else {
        args.extend(folders);
    }
    args.extend(flags);
    if host == Host::Codex {
        return toml::add(text, &command, &args);
    }
    let mut document = Document::parse(text)?;
    let (list, place) = (format!("/{}", key(host)), format!("/{}/{NAME}", key(host)));
    document.ensure("", key(host), &json!({}))?;
    document.ensure(&list, NAME, &json!({}))?;
    if has_variables || matches!(host, Host::ClaudeCode | Host::Copilot) {
        document.set(&place, "type", &json!("stdio"))?;
    }
    document.set(&place, "command", &json!(command))?;
    document.set(&place, "args", &json!(args))?;
    Ok(document.text)
}

/// `kept` are the places that stay even when empty.
pub fn remove(text: &str, host: Host, kept: &[String]) -> Result<String> {
    if find(text, host)?.is_none() || holds_users_text(text, host)? {
        return Ok(text.to_owned());
    } else if host == Host::Codex {
        return toml::remove(text);
    }
    let mut document = Document::parse(text)?;
    document.remove(&format!("/{}/{NAME}", key(host)))?;
    document.prune(&format!("/{}", key(host)), kept)?;
    Ok(document.text)
}

/// Why `remove` leaves the entry that has our name, if there is one.
pub fn why_left(text: &str, host: Host) -> Option<&'static str> {
    Some(match is_ours(&entry(text, host).ok()??) {
        true => "it holds variables or a comment of yours. Delete it by hand",
        false => "it does not run `agentsmap mcp`. Edit it by hand",
    })
}

/// Whether our entry has variables or a comment, which `setup` never writes.
fn holds_users_text(text: &str, host: Host) -> Result<bool> {
    if host == Host::Codex {
        return toml::holds_users_text(text);
    }
    let document = Document::parse(text)?;
    let variables = document.value[key(host)][NAME]["env"].as_object();
    Ok(variables.is_some_and(|it| !it.is_empty())
        || document.has_comments(&format!("/{}/{NAME}", key(host)))?)
}

pub fn find(text: &str, host: Host) -> Result<Option<Invocation>> {
    Ok(entry(text, host)?.filter(is_ours))
}

/// Reads the command line of an entry that has `command` and `args`.
pub fn invocation(entry: &Value) -> Invocation {
    let args = entry["args"].as_array().into_iter().flatten();
    let words = [&entry["command"]].into_iter().chain(args);
    Invocation(words.map(|word| word.as_str().unwrap_or_default().to_owned()).collect())
}

fn entry(text: &str, host: Host) -> Result<Option<Invocation>> {
    if host == Host::Codex {
        return toml::entry(text);
    }
    Ok(Document::parse(text)?.value[key(host)].get(NAME).map(invocation))
}

fn is_ours(entry: &Invocation) -> bool {
    entry.arguments().and_then(<[String]>::first).is_some_and(|command| command == "mcp")
}

fn key(host: Host) -> &'static str {
    if host == Host::Vscode { "servers" } else { "mcpServers" }
}
