//! Installs packages from conda-forge.

use std::path::Path;

use anyhow::{Context, Result};

use crate::shell;

/// `arguments` are the packages, and any further flags of micromamba.
pub fn install(prefix: &Path, arguments: &[String]) -> Result<()> {
    let micromamba = shell::on_path("micromamba").with_context(|| {
        format!("micromamba is not on PATH, and is needed for `{}`", arguments.join(" "))
    })?;
    // `create` would replace an environment that is there.
    let verb = if prefix.join("conda-meta").exists() { "install" } else { "create" };
    shell::run(
        shell::command(micromamba)
            .args([verb, "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
            .arg(prefix)
            .args(arguments),
    )
}
