//! The one-shot commands, which a running daemon answers in their place.

use std::env;
use std::path::Path;

use agentsmap_engine::Engine;
use agentsmap_engine::daemon::{self, Request, Start};
use agentsmap_engine::terminal::{self, Printed};
use anyhow::Result;
use clap::Parser;

use super::exit::Status;
use super::project::Source;
use super::{check, diff, generate, inventory, list, show};

#[derive(Parser)]
pub enum Query {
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
    /// Show what `generate` would change
    Diff(diff::Arguments),
}

impl Query {
    pub fn run(&self) -> Result<Status> {
        let Some((status, output)) = self.ask_daemon() else { return self.answer(Source::Own) };
        output.into_iter().try_for_each(Printed::print)?;
        Ok(status)
    }

    /// Runs a client's command line in the daemon.
    pub fn serve(
        arguments: &[String],
        engine: &mut Engine,
        folder: &Path,
    ) -> Option<(Status, Vec<Printed>)> {
        let query = Self::try_parse_from(arguments).ok()?;
        Some(terminal::capture(|| Status::of(query.answer(Source::Daemon(engine, folder)))))
    }

    fn answer(&self, source: Source<'_>) -> Result<Status> {
        match self {
            Self::Generate(arguments) => generate::run(arguments, source),
            Self::Check(arguments) => check::run(arguments, source),
            Self::Inventory(arguments) => inventory::run(arguments, source),
            Self::List(arguments) => list::run(arguments, source),
            Self::Show(arguments) => show::run(arguments, source),
            Self::Diff(arguments) => diff::run(arguments, source),
        }
    }

    fn ask_daemon(&self) -> Option<(Status, Vec<Printed>)> {
        let project = match self {
            // The analysis of another commit would hold up the daemon's other clients.
            Self::Check(arguments) => Some(&arguments.project).filter(|_| arguments.is_plain())?,
            Self::Generate(arguments) => &arguments.project,
            Self::Inventory(arguments) => &arguments.project,
            Self::List(arguments) => &arguments.project,
            Self::Show(arguments) => &arguments.project,
            Self::Diff(arguments) => &arguments.project,
        };
        let root = (project.can_share() && daemon::is_allowed()).then(|| project.root().ok())??;
        let arguments = env::args_os().map(|it| it.into_string().ok()).collect::<Option<_>>()?;
        let request = Request::Command { arguments, folder: Source::Own.working_folder()? };
        daemon::ask(&root, request, Start::Never, None).ok()
    }
}
