//! Builds the wheel, installs it in a fresh environment outside the checkout, and uses it as the
//! pre-commit hook and the GitHub Action do.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::{binary, shell};

const MATURIN: &str = "maturin>=1.9,<2";

pub fn test() -> Result<()> {
    let tools = binary::target_folder()?.join("maturin");
    if let Err(error) = install_maturin(&tools) {
        eprintln!("note: SKIPPED the test of the wheel: {error:#}");
        return Ok(());
    }
    let scratch = tempfile::tempdir()?;
    let (wheels, project) = (scratch.path().join("wheels"), scratch.path().join("project"));
    let mut build = shell::like_cargo(tools.join("bin/maturin"));
    shell::run(
        build.args(["build", "--profile", "dev", "--compression-level", "1", "--out"]).arg(&wheels),
    )?;

    fs::create_dir_all(project.join(".git"))?;
    fs::write(project.join("Makefile"), "test:\n")?;
    fs::write(project.join("AGENTS.md"), "Run `make tests`.\n")?;
    shell::run(shell::command("python3").args(["-m", "venv"]).arg(project.join(".venv")))?;
    let mut pip = shell::command(project.join(".venv/bin/pip"));
    shell::run(
        pip.args(["install", "--quiet", "--no-index", "agentsmap", "--find-links"]).arg(&wheels),
    )?;

    // With an empty PATH there is neither Node nor Bun.
    let mut hook = shell::command_at_home("/bin/sh", scratch.path());
    hook.arg(shell::root().join(".github/actions/check/agentsmap.sh"));
    let output =
        hook.args(["check", "--deny-warnings"]).current_dir(&project).env("PATH", "").output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    ensure!(
        output.status.code() == Some(1) && text.contains("dead-script"),
        "the wheel's `check` gave {output:?}"
    );
    Ok(())
}

fn install_maturin(tools: &Path) -> Result<()> {
    ensure!(cfg!(unix), "it needs a POSIX shell");
    if !tools.join("bin/maturin").exists() {
        shell::run(shell::command("python3").args(["-m", "venv"]).arg(tools))?;
        shell::run(shell::command(tools.join("bin/pip")).args(["install", "--quiet", MATURIN]))?;
    }
    Ok(())
}
