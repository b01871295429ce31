//! `agentsmap status`.

use agentsmap_engine::terminal;
use agentsmap_hosts::hook;
use agentsmap_hosts::setup::status;
use agentsmap_protocol::{InstructionFile, Registration, StatusOutput};
use anyhow::Result;

use super::Status;
use super::project::Folder;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  agentsmap status\n  agentsmap status --json")]
pub struct Arguments {
    #[command(flatten)]
    folder: Folder,
    /// Print the status as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let place = hook::Scope::of(&arguments.folder.folder)?;
    let status = status::survey(&arguments.folder.root()?, &place)?.status;
    if arguments.json { terminal::print_json(&status) } else { terminal::print(text(&status)) }?;
    Ok(Status::Fine)
}

fn text(status: &StatusOutput) -> String {
    let trust = if status.trusted { "trusted" } else { "not trusted" };
    let mut hooks: Vec<_> = status.hooks.iter().map(entry).collect();
    hooks.extend(status.other_hooks.values().flatten().map(entry));
    hooks.extend(status.disabled_by.iter().map(|it| format!("switched off in {}", it.display())));
    let mut text = section("Project", &[format!("{} ({trust})", status.root.display())], "")
        + &section("Daemon", &[super::daemon::describe(&status.daemon)], "")
        + &section("Hooks", &hooks, "not installed. Run `agentsmap setup`")
        + &section("MCP server", &Vec::from_iter(status.mcp.iter().map(entry)), "not registered")
        + &section("Instruction files", &Vec::from_iter(status.files.iter().map(file)), "none");
    for it in &status.unreadable {
        text += &section("Cannot read", &[format!("{}: {}", it.file.display(), it.error)], "");
    }
    text
}

fn section(title: &str, lines: &[String], otherwise: &str) -> String {
    let lines: String = lines.iter().map(|line| format!("  {}\n", terminal::plain(line))).collect();
    if lines.is_empty() { format!("{title}\n  {otherwise}\n") } else { format!("{title}\n{lines}") }
}

fn entry(entry: &Registration) -> String {
    let missing =
        if entry.found { String::new() } else { format!(" ({} is missing)", entry.program) };
    format!("{:<17} {}{missing}", entry.name, entry.file.display())
}

fn file(file: &InstructionFile) -> String {
    let size = match file.lines {
        Some(1) => "1 line".to_owned(),
        Some(lines) => format!("{lines} lines"),
        None => "too large or unreadable".to_owned(),
    };
    let reader = if file.loaded_by_host { ", left to Claude Code" } else { "" };
    format!("{} ({size}{reader})", file.path.display())
}
