//! The exit status of a command.

use std::process::ExitCode;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Fine,
    Findings,
    CouldNotRun,
    /// The exit status of the dev server that `watch` ran.
    OfCommand(u8),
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
