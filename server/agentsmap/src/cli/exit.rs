//! The exit status of a command.

use std::process::ExitCode;

use agentsmap_engine::terminal;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Fine,
    Findings,
    CouldNotRun,
    /// The exit status of the dev server that `watch` ran.
    OfCommand(u8),
}

impl Status {
    /// Prints the error, if there is one.
    pub fn of(outcome: anyhow::Result<Self>) -> Self {
        outcome.unwrap_or_else(|error| {
            terminal::error(format_args!("{error:#}"));
            Self::CouldNotRun
        })
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Fine => 0,
            Status::Findings => 1,
            Status::CouldNotRun => 2,
            Status::OfCommand(code) => code,
        })
    }
}
