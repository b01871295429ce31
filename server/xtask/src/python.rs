//! The tests against Python's frameworks, and the lints of our Python, in a virtual environment.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{binary, shell};

const FOLDER: &str = "tests/frameworks/python";

pub struct Python(PathBuf);

/// Makes the environment, with the pinned packages. It fails without Python 3.11 or later.
pub fn install() -> Result<Python> {
    let environment = binary::target_folder()?.join("python");
    let python =
        Python(environment.join(if cfg!(windows) { "Scripts/python" } else { "bin/python" }));
    let requirements = shell::root().join(FOLDER).join("requirements.txt");
    let installed = environment.join("requirements.txt");
    if fs::read(&installed).ok() != Some(fs::read(&requirements)?) {
        let own = ["python3", "python"].into_iter().find_map(shell::on_path);
        let own = own.context("Python is not on PATH")?;
        shell::run(shell::command(own).args(["-m", "venv", "--clear"]).arg(&environment))?;
        shell::run(python.module("pip").args(["install", "--quiet", "-r"]).arg(&requirements))?;
        fs::copy(requirements, installed)?;
    }
    Ok(python)
}

impl Python {
    pub fn test(&self) -> Result<()> {
        let mut tests = self.module("pytest");
        tests.args(["-q", "-s", "-p", "no:cacheprovider", FOLDER]);
        shell::run(tests.env("AGENTSMAP_BINARY", binary::debug()?))
    }

    pub fn lint(&self) -> Result<()> {
        shell::run(self.module("ruff").args(["format", "--check", "--no-cache", FOLDER]))?;
        shell::run(self.module("ruff").args(["check", "--no-cache", FOLDER]))
    }

    fn module(&self, name: &str) -> Command {
        let mut command = shell::command(&self.0);
        command.args(["-B", "-m", name]);
        command
    }
}
