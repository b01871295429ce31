//! The fronts: `cli`, `lsp` and `mcp`. They are clients of the engine, and know no fact about an app.

mod cli;
mod guidance;
mod items;
mod lsp;
mod mcp;
mod memory;
mod paths;
mod queue;
mod signals;
mod spans;
mod urls;

use std::process::ExitCode;
use std::thread;

use agentsmap_engine::terminal;
use cli::Status;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let is_hook = cli::hook::is_called();
    // A host may call the hook without arguments, and an exit status of 2 would erase its prompt.
    memory::exit_when_refused(if is_hook || std::env::args_os().len() == 1 { 0 } else { 2 });
    #[cfg(unix)]
    signals::survive_file_size_limit();
    spans::start();
    // Not even a panic may fail a hook.
    let (run, fallback): (fn() -> Status, _) =
        if is_hook { (cli::hook::run, Status::Fine) } else { (cli::run, Status::CouldNotRun) };
    let front = thread::Builder::new().stack_size(agentsmap_analysis::STACK_BYTES).spawn(run);
    match front {
        Ok(front) => front.join().unwrap_or(fallback).into(),
        Err(error) => {
            terminal::error(format_args!(
                "cannot start a thread ({error}). Raise this process's limit on memory \
                 (`ulimit -v`) or on threads (`ulimit -u`)"
            ));
            fallback.into()
        }
    }
}
