//! A Wine installation that lasts for one run of the tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::shell;

/// Dropping it ends its server and its programs, and no others.
pub struct Wine {
    home: TempDir,
}

impl Wine {
    pub fn start() -> Result<Self> {
        let wine = Self { home: tempfile::tempdir()? };
        shell::run(wine.command("wine").args(["wineboot", "--init"]))?;
        Ok(wine)
    }

    /// Makes a system library of `library`, unless this Wine has its own.
    pub fn provide(&self, library: &Path) -> Result<()> {
        let name = library.file_name().context("a library is a file")?;
        let installed = self.prefix().join("drive_c/windows/system32").join(name);
        if !installed.exists() {
            fs::copy(library, installed)?;
        }
        Ok(())
    }

    /// The words that start a Windows program here. They set the variables, since cargo itself
    /// needs the real home.
    pub fn launcher(&self) -> Vec<String> {
        [vec!["env".to_owned()], self.variables(), vec!["wine".to_owned()]].concat()
    }

    fn command(&self, program: &str) -> Command {
        let mut command = shell::command("env");
        command.args(self.variables()).arg(program);
        command
    }

    fn variables(&self) -> Vec<String> {
        vec![
            format!("HOME={}", self.home.path().display()),
            format!("WINEPREFIX={}", self.prefix().display()),
            "WINEDEBUG=-all".to_owned(),
            // Wine would offer to download .NET and a browser, and add to the desktop's menus.
            "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=".to_owned(),
        ]
    }

    fn prefix(&self) -> PathBuf {
        self.home.path().join("wine")
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        for flag in ["--kill", "--wait"] {
            // It fails if the server has ended by itself.
            self.command("wineserver").arg(flag).status().ok();
        }
    }
}
