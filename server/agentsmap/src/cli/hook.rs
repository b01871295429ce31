//! `agentsmap hook`. It goes around clap, whose exit status of 2 would erase the user's prompt.

use std::env;
use std::path::PathBuf;

use agentsmap_engine::terminal;
use agentsmap_engine::workspace::log::{self, Kind};
use agentsmap_hosts::hook::{self, Request};
use anyhow::Result;
use serde_json::json;

use super::Status;

pub fn is_called() -> bool {
    let mut arguments = env::args_os().skip(1);
    arguments.next().is_some_and(|command| command == "hook")
        && !arguments.any(|argument| argument == "--help" || argument == "-h")
}

pub fn run() -> Status {
    let named = env::args_os().nth(2).map(PathBuf::from).filter(|folder| folder.is_dir());
    let project = env::var_os("CLAUDE_PROJECT_DIR").filter(|folder| !folder.is_empty());
    let folder = named.or(project.map(PathBuf::from)).or_else(|| env::current_dir().ok());
    let folder = folder.unwrap_or_default();
    if let Err(error) = answer(&folder) {
        log::record(Kind::Notice, &folder, format_args!("{error:#}"));
        terminal::warning(format_args!("{error:#}"));
    }
    // Winding up this thread, and waking the main one, would only keep the host waiting.
    std::process::exit(0)
}

fn answer(fallback: &std::path::Path) -> Result<()> {
    let request = Request::read()?;
    let folder = request.cwd.as_deref().filter(|folder| folder.is_dir());
    let context = hook::answer(&request, folder.unwrap_or(fallback))?;
    if context.is_empty() {
        return Ok(());
    }
    let output = json!({ "hookEventName": request.hook_event_name, "additionalContext": context });
    terminal::print(format_args!("{}\n", json!({ "hookSpecificOutput": output })))
}
