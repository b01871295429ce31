//! Checks the GitHub workflows with actionlint.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{binary, shell};

const ACTIONLINT: &str = "actionlint=1.7.12";

pub fn lint() -> Result<()> {
    match install() {
        Ok(actionlint) => shell::run(&mut shell::command(actionlint)),
        Err(error) => {
            eprintln!("note: SKIPPED the check of the workflows: {error:#}");
            Ok(())
        }
    }
}

fn install() -> Result<PathBuf> {
    if let Some(actionlint) = shell::on_path("actionlint") {
        return Ok(actionlint);
    }
    let prefix = binary::target_folder()?.join("actionlint");
    let actionlint = prefix.join("bin/actionlint");
    if !actionlint.exists() {
        let micromamba = shell::on_path("micromamba")
            .context("neither actionlint nor micromamba, which installs it, is on PATH")?;
        shell::run(
            shell::command(micromamba)
                .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
                .arg(prefix)
                .arg(ACTIONLINT),
        )?;
    }
    Ok(actionlint)
}
