//! `agentsmap completions`.

use agentsmap_engine::terminal;
use anyhow::Result;

use super::Status;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentsmap completions bash > ~/.local/share/bash-completion/completions/agentsmap
  agentsmap completions zsh > ~/.zfunc/_agentsmap
  agentsmap completions fish > ~/.config/fish/completions/agentsmap.fish")]
pub struct Arguments {
    /// The shell that the script is for
    shell: clap_complete::Shell,
}

pub fn run(arguments: &Arguments, mut command: clap::Command) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "agentsmap", &mut script);
    terminal::print(String::from_utf8_lossy(&script))?;
    Ok(Status::Fine)
}
