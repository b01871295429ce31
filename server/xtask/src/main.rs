//! The project's own tasks: `cargo xtask <task>`. Each installs what it needs.

mod bench;
mod binary;
mod circles;
mod conda;
mod demo;
mod editors;
mod frameworks;
mod hosts;
mod lint;
mod macos;
mod npm;
mod package;
mod platform;
mod python;
mod shell;
mod tarballs;
mod test;
mod toolchain;
mod vsix;
mod wheel;
mod windows;
mod workflows;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Generate the example app's manifest, and show it
    Demo,
    /// Run every test
    Test(test::Arguments),
    /// Check the formatting, lints and types of the Rust, the TypeScript and the Python
    Lint(lint::Arguments),
    /// Measure speed and memory, against a baseline
    Bench(bench::Arguments),
    /// Leave the packages for one platform in target/dist
    Package(package::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Demo => demo::run(),
        Task::Test(arguments) => test::run(&arguments),
        Task::Package(arguments) => package::run(arguments),
        Task::Bench(arguments) => bench::run(arguments),
        Task::Lint(arguments) => lint::run(&arguments),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
