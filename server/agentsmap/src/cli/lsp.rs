//! `agentsmap lsp`.

use anyhow::Result;

use super::Status;

#[derive(clap::Args)]
#[command(after_help = "An editor starts this. See docs/editors.md for each editor's set-up.")]
pub struct Arguments {
    /// Accepted because some editors pass it; stdio is the only transport
    #[arg(long)]
    stdio: bool,
    /// Accepted because some editors pass it
    #[arg(long = "clientProcessId", hide = true)]
    client_process_id: Option<u32>,
}

/// The protocol asks for status 1 unless the client shut the server down first.
pub fn run() -> Result<Status> {
    Ok(if crate::lsp::serve()? { Status::Fine } else { Status::Findings })
}
