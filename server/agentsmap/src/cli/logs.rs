//! `agentsmap logs`.

use std::path::PathBuf;

use agentsmap_engine::terminal;
use agentsmap_engine::workspace::{self, log};
use anyhow::Result;
use serde_json::json;

use super::Status;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  agentsmap logs\n  agentsmap logs . --lines 100 --json")]
pub struct Arguments {
    /// Show only the project that this folder is in
    folder: Option<PathBuf>,
    /// How many of the newest entries to show
    #[arg(long, short = 'n', default_value_t = 50, value_name = "N")]
    lines: usize,
    /// Print the entries as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let mut entries = log::entries()?;
    if let Some(folder) = &arguments.folder {
        let root = workspace::find_root(folder)?;
        entries.retain(|entry| entry.project.starts_with(&root));
    }
    let newest = &entries[entries.len().saturating_sub(arguments.lines)..];
    if arguments.json {
        terminal::print_json(
            &json!({ "file": log::path()?.to_string_lossy(), "entries": newest }),
        )?;
    } else if entries.is_empty() {
        terminal::log("Nothing is logged yet\n");
    } else {
        let line = |log::Entry { time, command, project, message, .. }: &log::Entry| {
            terminal::plain(format_args!("{time} {command} {}: {message}", project.display()))
                + "\n"
        };
        terminal::print(newest.iter().map(line).collect::<String>())?;
    }
    Ok(Status::Fine)
}
