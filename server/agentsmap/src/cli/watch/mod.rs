//! `agentsmap watch`.

mod command;
mod passes;
mod reporter;
mod seat;

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use agentsmap_engine::{Client, Workspace, process, terminal};
use anyhow::Result;
use passes::Event;
use reporter::Reporter;
use seat::Seat;

pub use passes::Diagnose;

use super::Status;
use super::project::{Project, require_app};
use crate::signals;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentsmap watch
  agentsmap watch --json
  agentsmap watch -- bun run dev")]
pub struct Arguments {
    #[command(flatten)]
    project: Project,
    /// Print a line of JSON for each event: "ready", "updated" or "diagnostics"
    #[arg(long)]
    json: bool,
    /// End when this process does; may be repeated
    #[arg(long, value_name = "PID", env = "AGENTSMAP_FOLLOW", hide_env_values = true)]
    follow: Vec<u32>,
    /// Exit at once if a watcher of this project already follows the same first process
    #[arg(long, requires = "follow")]
    single: bool,
    /// A dev server to run beside the watcher, which ends with it and with its status
    #[arg(last = true)]
    command: Vec<OsString>,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let root = arguments.project.root()?;
    let _seat = match arguments.follow.first().filter(|_| arguments.single) {
        Some(server) => match Seat::take(&root, *server) {
            None => return Ok(Status::Fine),
            seat => seat,
        },
        None => None,
    };
    let (sender, events) = mpsc::channel();
    let stopper = || {
        let sender = sender.clone();
        move || drop(sender.send(Event::Stop))
    };
    let stop = stopper();
    if arguments.command.is_empty() {
        signals::on_stop(move |_| stop())?;
        if arguments.follow.iter().all(|id| process::when_ended(*id, stopper())) {
            watch(arguments, &root, sender, &events)?;
        }
        return Ok(Status::Fine);
    }

    thread::scope(|scope| {
        let watcher = move || {
            // If the watcher fails, the dev server keeps running.
            if let Err(error) = watch(arguments, &root, sender, &events) {
                terminal::error(format_args!("agentsmap has stopped watching: {error:#}"));
            }
        };
        thread::Builder::new()
            .stack_size(agentsmap_analysis::STACK_BYTES)
            .spawn_scoped(scope, watcher)?;
        let status = command::run(&arguments.command, &arguments.follow, arguments.json);
        stop();
        status.map(Status::OfCommand)
    })
}

fn watch(
    arguments: &Arguments,
    root: &Path,
    waker: Sender<Event>,
    events: &Receiver<Event>,
) -> Result<()> {
    require_app(arguments.project.has_apps(root), root)?;
    let (options, wake) = (arguments.project.options(), move || drop(waker.send(Event::Wake)));
    let sharing = options.runs_modules.then_some(Client::Lasting);
    let workspace = Workspace::following(root, &options, sharing, Arc::new(wake));
    let record_trust = |used| arguments.project.record_trust(root, used);
    passes::follow(workspace, events, Reporter::new(arguments.json), record_trust)
}
