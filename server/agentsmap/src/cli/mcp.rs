//! `agentsmap mcp`.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Status;
use super::project::Folder;

#[derive(clap::Args)]
#[command(after_help = "A coding agent starts this. See docs/coding-agents.md for its set-up.")]
pub struct Arguments {
    #[command(flatten)]
    folder: Folder,
    /// Run none of the project's code, even if it is trusted
    #[arg(long)]
    no_eval: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    // A wrong folder fails at the start, when the host still shows the error to the user.
    arguments.folder.root()?;
    let named = Some(arguments.folder.folder.clone()).filter(|it| it != Path::new("."));
    let named =
        named.or(env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from).filter(|it| it.is_dir()));
    crate::mcp::serve(named.map(std::path::absolute).transpose()?, !arguments.no_eval)?;
    Ok(Status::Fine)
}
