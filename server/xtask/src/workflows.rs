//! Checks the GitHub workflows with actionlint.

use std::path::PathBuf;

use anyhow::Result;

use crate::{binary, conda, shell};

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
        conda::install(&prefix, &[ACTIONLINT.to_owned()])?;
    }
    Ok(actionlint)
}
