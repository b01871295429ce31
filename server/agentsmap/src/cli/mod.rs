//! The command line. A new command is a file here, and a line in [`Command`], in [`run`] and in a
//! group of [`help`].

mod check;
mod completions;
mod daemon;
mod diff;
mod doctor;
mod edits;
mod exit;
mod findings;
mod generate;
mod guide;
mod help;
pub mod hook;
mod init;
mod inventory;
mod list;
mod logs;
mod lsp;
mod mcp;
mod migrate;
mod preview;
mod project;
mod rules;
mod setup;
mod show;
mod status;
mod trust;
mod watch;

use clap::{CommandFactory, FromArgMatches, Parser};

pub use exit::Status;

/// Keeps AGENTS.md, CLAUDE.md and other instructions for coding agents true to the code
#[derive(Parser)]
#[command(name = "agentsmap", version)]
enum Command {
    /// Start an AGENTS.md with the project's purpose and commands
    Init(init::Arguments),
    /// Write the block into AGENTS.md
    Generate(generate::Arguments),
    /// Report what the instructions say that is no longer true
    Check(check::Arguments),
    /// List the rules that comments make binding, and how often the code breaks each
    Rules(rules::Arguments),
    /// Print all that is known of each app
    Inventory(inventory::Arguments),
    /// List an app's routes, env vars or other items of one kind
    List(list::Arguments),
    /// Print all that is known of a URL, an item or a file
    Show(show::Arguments),
    /// Say how a file at a path is written here, before you write it
    Guide(guide::Arguments),
    /// Show what `generate` would change
    Diff(diff::Arguments),
    /// Update the block on every save
    Watch(watch::Arguments),
    /// Run the language server for an editor, on stdio
    Lsp(lsp::Arguments),
    /// Run the MCP server for a coding agent, on stdio
    Mcp(mcp::Arguments),
    /// Show or stop the background process that keeps answers fast
    Daemon(daemon::Arguments),
    /// Let editors and hooks update this project's blocks, and run its code
    Trust(trust::Arguments),
    /// Answer a coding agent's hook, given as JSON on stdin
    Hook(hook::Arguments),
    /// Show what an agent is told at the start of a conversation
    Preview(preview::Arguments),
    /// Show what the hook and `watch` have done
    Logs(logs::Arguments),
    /// Add the hook to a coding agent's settings
    #[command(after_help = setup::SETUP_EXAMPLES)]
    Setup(setup::Arguments),
    /// Take out what `setup` added
    #[command(after_help = setup::REMOVE_EXAMPLES)]
    Remove(setup::Arguments),
    /// Show what `setup` has installed
    Status(status::Arguments),
    /// Say what is wrong with the setup, and how to fix it
    Doctor(doctor::Arguments),
    /// Copy CLAUDE.md files to their AGENTS.md equivalents
    Migrate(migrate::Arguments),
    /// Print a script of completions for a shell
    Completions(completions::Arguments),
}

pub fn run() -> Status {
    hook::run_if_bare();
    let matches = help::with_overview(Command::command()).get_matches();
    let outcome = match Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()) {
        Command::Init(arguments) => init::run(&arguments),
        Command::Generate(it) => {
            it.project.with_workspace(|workspace| generate::run(&it, workspace))
        }
        Command::Check(it) => it.project.with_workspace(|workspace| check::run(&it, workspace)),
        Command::Inventory(it) => {
            it.project.with_workspace(|workspace| inventory::run(&it, workspace))
        }
        Command::Rules(it) => it.project.with_workspace(|workspace| rules::run(&it, workspace)),
        Command::List(it) => it.project.with_workspace(|workspace| list::run(&it, workspace)),
        Command::Show(it) => it.project.with_workspace(|workspace| show::run(&it, workspace)),
        Command::Guide(it) => it.project.with_workspace(|workspace| guide::run(&it, workspace)),
        Command::Diff(it) => it.project.with_workspace(|workspace| diff::run(&it, workspace)),
        Command::Daemon(arguments) => daemon::run(&arguments),
        Command::Watch(arguments) => watch::run(&arguments),
        Command::Lsp(_) => lsp::run(),
        Command::Mcp(arguments) => mcp::run(&arguments),
        Command::Setup(arguments) => setup::setup(&arguments),
        Command::Remove(arguments) => setup::remove(&arguments),
        Command::Status(arguments) => status::run(&arguments),
        Command::Doctor(arguments) => doctor::run(&arguments),
        Command::Migrate(arguments) => migrate::run(&arguments),
        Command::Completions(arguments) => completions::run(&arguments, Command::command()),
        Command::Hook(_) => Ok(hook::run()),
        Command::Preview(arguments) => preview::run(&arguments),
        Command::Logs(arguments) => logs::run(&arguments),
        Command::Trust(arguments) => trust::run(&arguments),
    };
    Status::of(outcome)
}
