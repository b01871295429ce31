//! The fronts: `cli`, `lsp` and `mcp`. They are clients of the engine, and know no fact about an app.

mod cli;
mod items;
mod lsp;
mod mcp;
mod queue;
mod signals;
mod spans;
mod urls;

use std::process::ExitCode;
use std::thread;

use cli::Status;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    #[cfg(unix)]
    signals::survive_file_size_limit();
    spans::start();
    // Not even a panic may fail a hook.
    let (run, fallback): (fn() -> Status, _) = if cli::hook::is_called() {
        (cli::hook::run, Status::Fine)
    } else {
        (cli::run, Status::CouldNotRun)
    };
    let front = thread::Builder::new().stack_size(agentsmap_analysis::STACK_BYTES).spawn(run);
    front.ok().and_then(|front| front.join().ok()).unwrap_or(fallback).into()
}
