//! The project's own tasks: `cargo xtask <task>`. Each installs what it needs.

mod demo;
mod lint;
mod npm;
mod shell;
mod test;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Generate the example app's manifest, and show it
    Demo,
    /// Run every test
    Test,
    /// Check the formatting, lints and types of the Rust and the TypeScript
    Lint,
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Demo => demo::run(),
        Task::Test => test::run(),
        Task::Lint => lint::run(),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
