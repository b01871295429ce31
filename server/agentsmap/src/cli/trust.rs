//! `agentsmap trust`.

use agentsmap_engine::terminal;
use agentsmap_engine::workspace::trust::{self, Trust};
use anyhow::Result;

use super::Status;
use super::project::Folder;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  agentsmap trust\n  agentsmap trust --revoke")]
pub struct Arguments {
    #[command(flatten)]
    folder: Folder,
    /// Take the trust back
    #[arg(long)]
    revoke: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let root = arguments.folder.root()?;
    if arguments.revoke {
        trust::revoke(&root)?;
        if let Some(above) = trust::holders(&root).next() {
            anyhow::bail!("this app is trusted as a part of {}. Revoke it there", above.display());
        }
        agentsmap_engine::daemon::stop_below(&root)?;
    } else {
        trust::grant(&root, Trust::FULL)?;
    }
    let may = if arguments.revoke { "no longer" } else { "may now" };
    terminal::print(format_args!(
        "Editors and hooks {may} write the blocks, and run the modules, of {}\n",
        root.display()
    ))?;
    Ok(Status::Fine)
}
