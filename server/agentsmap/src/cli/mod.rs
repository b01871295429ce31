//! The command line. A new command is a file here, and a line in [`Command`] and in [`run`].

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
mod setup;
mod show;
mod status;
mod trust;
mod watch;

use clap::{CommandFactory, Parser};

pub use exit::Status;

const EXAMPLES: &str = "\
Examples:
  agentsmap init                Start an AGENTS.md that fits this project
  agentsmap generate            Write the manifest into AGENTS.md
  agentsmap check               Fail if it is stale or the app has a mistake
  agentsmap list routes         Print the rows that a short block leaves out
  agentsmap watch               Keep it true on every save
  agentsmap watch -- next dev   The same, beside a dev server

Exit status: 0 fine, 1 an error-level finding, 2 could not run.";

/// Keeps AGENTS.md true: maps an app's routes, islands, agents, tools, middleware and env vars.
#[derive(Parser)]
#[command(name = "agentsmap", version, after_help = EXAMPLES)]
enum Command {
    /// Write or refresh the introduction, from the README and manifests
    Init(init::Arguments),
    /// Write the manifest
    Generate(generate::Arguments),
    /// Report findings, and write nothing
    Check(check::Arguments),
    /// Print the facts, and write nothing
    Inventory(inventory::Arguments),
    /// Print the rows of one section
    List(list::Arguments),
    /// Print all that is known of a URL, an item or a file
    Show(show::Arguments),
    /// Say how a file at a path is written here, before you write it
    Guide(guide::Arguments),
    /// Show what `generate` would change
    Diff(diff::Arguments),
    /// Keep the manifest true on every save
    Watch(watch::Arguments),
    /// Serve an editor over LSP, on stdio
    Lsp(lsp::Arguments),
    /// Serve a coding agent over MCP, on stdio
    Mcp(mcp::Arguments),
    /// Show or stop the process that keeps this project's analysis warm
    Daemon(daemon::Arguments),
    /// Let editors and hooks write this project's blocks, and run its modules
    Trust(trust::Arguments),
    /// Answer a coding agent's hook, given as JSON on stdin
    Hook(hook::Arguments),
    /// Show what the hook gives a new conversation
    Preview(preview::Arguments),
    /// Show what hooks and watchers have done
    Logs(logs::Arguments),
    /// Add the hooks, and the MCP server, to coding agents' settings
    #[command(after_help = setup::SETUP_EXAMPLES)]
    Setup(setup::Arguments),
    /// Take out what `setup` added
    #[command(after_help = setup::REMOVE_EXAMPLES)]
    Remove(setup::Arguments),
    /// Show what is installed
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
    let outcome = match Command::parse() {
        Command::Init(arguments) => init::run(&arguments),
        Command::Generate(it) => {
            it.project.with_workspace(|workspace| generate::run(&it, workspace))
        }
        Command::Check(it) => it.project.with_workspace(|workspace| check::run(&it, workspace)),
        Command::Inventory(it) => {
            it.project.with_workspace(|workspace| inventory::run(&it, workspace))
        }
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
