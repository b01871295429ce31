//! `agentsmap daemon`.

use std::sync::Arc;

use agentsmap_engine::workspace::log::{self, Kind};
use agentsmap_engine::{Answerer, Host, SHARED, daemon, terminal};
use agentsmap_protocol::DaemonStatus;
use anyhow::Result;

use super::Status;
use super::project::Folder;
use super::{generate, guide, inventory, list, rules, show, watch};
use crate::{lsp, mcp};

/// The command line's own questions. A daemon declines any that is not listed.
const QUESTIONS: &[Answerer] = &[
    Answerer::of::<generate::Bodies>(),
    Answerer::of::<guide::GuideAt>(),
    Answerer::of::<inventory::TakeInventory>(),
    Answerer::of::<list::ListRows>(),
    Answerer::of::<rules::ListRules>(),
    Answerer::of::<show::LookUp>(),
    Answerer::of::<watch::Diagnose>(),
];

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
            let (questions, own_root) =
                ([SHARED, QUESTIONS, lsp::QUESTIONS, mcp::QUESTIONS], root.clone());
            crate::signals::on_stop(move |_| drop(daemon::stop_own(&own_root)))?;
            daemon::serve(&root, Arc::new(Host::new(&root, questions.concat()))).inspect_err(
                |error| {
                    log::record(
                        Kind::Daemon,
                        &root,
                        format_args!("the daemon has failed: {error:#}"),
                    );
                },
            )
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
