//! All of agentsmap's I/O. `cli` and the other fronts are clients of `engine`.

mod cache;
mod cli;
mod doctor;
mod engine;
mod hook;
mod lsp;
mod mcp;
mod process;
mod queue;
mod setup;
mod signals;
mod watch;
mod workspace;
mod writer;

use std::process::ExitCode;
use std::thread;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    #[cfg(unix)]
    signals::survive_file_size_limit();
    let front = thread::Builder::new().stack_size(agentsmap_analysis::STACK_BYTES).spawn(cli::run);
    front.ok().and_then(|front| front.join().ok()).unwrap_or(cli::Status::CouldNotRun).into()
}
