//! `agentsmap preview`.

use std::io::{IsTerminal, stdout};

use agentsmap_engine::terminal;
use agentsmap_hosts::agents::{self, Agent};
use agentsmap_hosts::hook::{self, Scope};
use anyhow::Result;
use serde_json::json;

use super::Status;
use super::project::Folder;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  agentsmap preview\n  agentsmap preview --subagent Explore")]
pub struct Arguments {
    #[command(flatten)]
    folder: Folder,
    /// Show what this coding agent gets
    #[arg(long, default_value = "claude-code", value_parser = agents::parser())]
    host: &'static Agent,
    /// Show what a subagent of this type gets
    #[arg(long, value_name = "TYPE")]
    subagent: Option<String>,
    /// Print the text and the files as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let scope = Scope::of(&arguments.folder.folder)?;
    let files = hook::instruction_files(&scope, arguments.host);
    let context = hook::preview(&scope, arguments.host, arguments.subagent.as_deref());
    scope.problems.iter().for_each(terminal::warning);
    if arguments.json {
        terminal::print_json(
            &json!({ "context": context, "files": serde_json::to_value(&files)? }),
        )?;
        return Ok(Status::Fine);
    }
    if files.is_empty() {
        terminal::log(format_args!("Found no instruction file for {}\n", scope.folder.display()));
    }
    for file in files.iter().filter(|file| file.loaded_by_host && arguments.subagent.is_none()) {
        let path = terminal::plain(file.path.display());
        terminal::log(format_args!(
            "{} loads {path} itself, so the hook gives only its changes\n",
            arguments.host.title
        ));
    }
    let is_terminal = stdout().is_terminal();
    let line =
        |line: &str| if is_terminal { terminal::plain(line) } else { line.to_owned() } + "\n";
    terminal::print(context.lines().map(line).collect::<String>())?;
    Ok(Status::Fine)
}
