//! `agentsmap daemon`.

mod clients;

use std::sync::Arc;

use agentsmap_engine::workspace::log::{self, Kind};
use agentsmap_engine::{daemon, terminal};
use agentsmap_protocol::DaemonStatus;
use anyhow::Result;
use clients::Clients;

use super::Status;
use super::project::Folder;

#[derive(clap::Args)]
#[command(after_help = "\
The hook, an editor, `watch` and `mcp` start it in a trusted project. AGENTSMAP_DAEMON=0 stops that.

Examples:
  agentsmap daemon status --json
  agentsmap daemon stop")]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Say whether it is running
    Status {
        #[command(flatten)]
        folder: Folder,
        /// Print the status as JSON
        #[arg(long)]
        json: bool,
    },
    /// End it; its clients carry on by themselves
    Stop(Folder),
    /// Start it for the project with exactly this root
    #[command(hide = true)]
    Start(Folder),
    /// Be the daemon for the project with exactly this root
    #[command(hide = true)]
    Run(Folder),
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    match &arguments.action {
        Action::Status { folder, json: true } => {
            terminal::print_json(&daemon::status(&folder.root()?))
        }
        Action::Status { folder, .. } => terminal::print(format_args!(
            "The daemon is {}\n",
            describe(&daemon::status(&folder.root()?))
        )),
        Action::Stop(folder) => terminal::print(match daemon::stop(&folder.root()?)? {
            true => "Stopped the daemon\n",
            false => "The daemon was not running\n",
        }),
        Action::Start(folder) => daemon::start(&folder.real()?),
        Action::Run(folder) => {
            let root = folder.real()?;
            let (clients, own_root) = (Arc::new(Clients::new(&root)), root.clone());
            crate::signals::on_stop(move |_| drop(daemon::stop(&own_root)))?;
            daemon::serve(&root, clients.clone(), || clients.close()).inspect_err(|error| {
                log::record(Kind::Daemon, &root, format_args!("the daemon has failed: {error:#}"));
            })
        }
    }?;
    Ok(Status::Fine)
}

pub fn describe(status: &DaemonStatus) -> String {
    match (status.pid, status.clients) {
        (None, _) => "not running".to_owned(),
        (Some(pid), None) => {
            format!("process {pid}, which does not answer. Run `agentsmap daemon stop`")
        }
        (Some(pid), Some(clients)) => format!("running as process {pid} (clients: {clients})"),
    }
}
