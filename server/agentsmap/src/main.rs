//! All of agentsmap's I/O. `cli` and the other fronts are clients of `engine`.

mod allocator;
mod cache;
mod cli;
mod doctor;
mod engine;
mod git;
mod hook;
mod init;
mod lsp;
mod mcp;
mod process;
mod queue;
mod setup;
mod signals;
mod urls;
mod watch;
mod workspace;
mod writer;

use std::process::ExitCode;
use std::thread;

use cli::Status;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator::new();

fn main() -> ExitCode {
    #[cfg(unix)]
    signals::survive_file_size_limit();
    // Not even a panic may fail a hook.
    let (run, fallback): (fn() -> Status, _) = if cli::hook::is_called() {
        (cli::hook::run, Status::Fine)
    } else {
        (cli::run, Status::CouldNotRun)
    };
    let front = thread::Builder::new().stack_size(agentsmap_analysis::STACK_BYTES).spawn(run);
    front.ok().and_then(|front| front.join().ok()).unwrap_or(fallback).into()
}
