//! `agentsmap doctor`.

use agentsmap_engine::terminal::{self, plain};
use agentsmap_hosts::{doctor, hook};
use agentsmap_protocol::{Checkup, Health};
use anyhow::Result;

use super::Status;
use super::project::Folder;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  agentsmap doctor\n  agentsmap doctor --json")]
pub struct Arguments {
    #[command(flatten)]
    folder: Folder,
    /// Print the checks as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let place = hook::Scope::of(&arguments.folder.folder)?;
    let report = doctor::examine(&arguments.folder.root()?, &place)?;
    if arguments.json {
        terminal::print_json(&report)?;
    } else {
        terminal::print_styled(&report.checks.iter().map(lines).collect::<String>())?;
    }
    Ok(if report.ok { Status::Fine } else { Status::Findings })
}

fn lines(check: &Checkup) -> String {
    let (colour, label) = match check.status {
        Health::Ok => (32, "ok"),
        Health::Warning => (33, "warning"),
        Health::Error => (31, "error"),
    };
    let fix = check.fix.as_ref().map(|fix| format!("         Fix: {}\n", plain(fix)));
    format!(
        "\x1b[1;{colour}m{label:<8}\x1b[0m {}\n{}",
        plain(&check.message),
        fix.unwrap_or_default()
    )
}
