//! `agentsmap migrate`.

use agentsmap_engine::terminal;
use agentsmap_hosts::setup::migrate::{self, Options};
use agentsmap_protocol::{MigrateOutput, Migration, MigrationOutcome as Outcome};
use anyhow::Result;

use super::Status;
use super::project::Folder;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  agentsmap migrate --dry-run\n  agentsmap migrate --delete")]
pub struct Arguments {
    #[command(flatten)]
    folder: Folder,
    /// Say what would happen, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Delete each file that has an exact copy
    #[arg(long)]
    delete: bool,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let options = Options {
        is_dry_run: arguments.dry_run,
        deletes: arguments.delete,
        without_second_introduction: agentsmap_init::without_second_introduction,
    };
    let files = migrate::run(&arguments.folder.real()?, &options);
    let has_failed = files.iter().any(|file| file.error.is_some());
    if arguments.json {
        terminal::print_json(&MigrateOutput { dry_run: arguments.dry_run, files })?;
    } else if files.is_empty() {
        terminal::print("Found no CLAUDE.md from here up to the git root.\n")?;
    } else {
        for file in &files {
            if let Some(line) = describe(file, arguments.dry_run) {
                terminal::print(terminal::plain(line) + "\n")?;
            }
            for warning in &file.warnings {
                terminal::warning(format_args!("{}: {warning}", file.from));
            }
            if let Some(error) = &file.error {
                terminal::error(format_args!("{}: {error}", file.from));
            }
        }
    }
    Ok(if has_failed { Status::CouldNotRun } else { Status::Fine })
}

fn describe(file: &Migration, is_dry_run: bool) -> Option<String> {
    let Migration { from, to, .. } = file;
    let [copied, ignored, deleted] = if is_dry_run {
        ["Would copy", "Would ignore", "Would delete"]
    } else {
        ["Copied", "Ignored", "Deleted"]
    };
    let mut line = match file.outcome {
        Outcome::Copied => format!("{copied} {from} to {to}."),
        Outcome::AlreadyCopied => format!("{to} already has the text of {from}."),
        Outcome::Exists => format!(
            "Kept {from}: {to} is a link, cannot be read, leaves a fence or comment open, or is shared while {from} is private. Merge them by hand."
        ),
        Outcome::Empty => format!("Kept {from}: it has no text of its own to copy."),
        Outcome::Link => format!("Kept {from}: it is a link, or {to} links to it."),
        Outcome::Failed => return None,
    };
    if let Some(rules) = &file.ignored_in {
        line += &format!(" {ignored} the copy in {rules}.");
    }
    if file.deleted {
        line += &format!(" {deleted} {from}.");
    }
    Some(line)
}
