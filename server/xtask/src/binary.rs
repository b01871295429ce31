//! Builds `agentsmap`, and says where it is.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::shell;

pub fn debug() -> Result<PathBuf> {
    build("dev", "debug")
}

pub fn release() -> Result<PathBuf> {
    build("release", "release")
}

/// Cargo's target folder, wherever it is: this program is built into it too.
pub fn target_folder() -> Result<PathBuf> {
    let xtask = env::current_exe()?;
    Ok(xtask.ancestors().nth(2).context("xtask is not in a target folder")?.to_owned())
}

fn build(profile: &str, folder: &str) -> Result<PathBuf> {
    let arguments = ["build", "--locked", "--package", "agentsmap", "--profile", profile];
    shell::run(shell::cargo().args(arguments))?;
    Ok(target_folder()?.join(folder).join(format!("agentsmap{}", env::consts::EXE_SUFFIX)))
}
