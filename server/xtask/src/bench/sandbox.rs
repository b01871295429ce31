//! A temporary app and user, and the commands that are timed there.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::app;
use crate::{npm, shell};

/// Each exits explicitly, because Patties leaves a timer.
const PATTIES_GENERATOR: &str = r#"import { generateAgentsMd } from "patties/agents-md";
await Bun.write("baseline.md", await generateAgentsMd(`${import.meta.dir}/app`, {}));
process.exit(0);
"#;
const PLAIN_IMPORTS: &str = r#"for (const file of new Bun.Glob("app/{agents,tools,jobs}/*.ts").scanSync()) {
  await import(`./${file}`);
}
process.exit(0);
"#;

pub struct Sandbox {
    pub root: PathBuf,
    binary: PathBuf,
    folder: TempDir,
}

impl Sandbox {
    pub fn new(binary: &Path, scale: usize) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let root = folder.path().join("app");
        app::write(&root, scale)?;
        let (packages, baseline) = match peer() {
            Some(peer) => (peer, PATTIES_GENERATOR),
            None => (npm::TESTS.folder().join("node_modules"), PLAIN_IMPORTS),
        };
        #[cfg(unix)]
        std::os::unix::fs::symlink(packages, root.join("node_modules"))?;
        #[cfg(windows)]
        std::os::windows::fs::symlink_dir(packages, root.join("node_modules"))?;
        fs::write(root.join("baseline.ts"), baseline)?;
        Ok(Self { root, binary: std::path::absolute(binary)?, folder })
    }

    /// A project that the caller fills.
    pub fn empty(binary: &Path) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let root = folder.path().join("app");
        fs::create_dir(&root)?;
        Ok(Self { root, binary: std::path::absolute(binary)?, folder })
    }

    pub fn baseline(&self) -> Result<Duration> {
        // Patties starts `bun` by name.
        let programs = npm::TESTS.folder().join("node_modules/.bin");
        time(self.command(&npm::bun()).arg("baseline.ts").env("PATH", programs))
    }

    pub fn cold(&self) -> Result<Duration> {
        self.forget();
        fs::remove_file(self.root.join("AGENTS.md")).ok();
        time(&mut self.agentsmap("generate"))
    }

    pub fn forget(&self) {
        fs::remove_dir_all(self.home()).ok();
    }

    pub fn daemon(&self) -> Option<u64> {
        let status = self.agentsmap("daemon").args(["status", "--json"]).output().ok()?;
        serde_json::from_slice::<serde_json::Value>(&status.stdout).ok()?["pid"].as_u64()
    }

    /// Times a command on an unchanged app. It gets no temporary folder, so it fails if it starts a
    /// worker.
    pub fn unchanged(&self, command: &str) -> Result<Duration> {
        let nowhere = self.folder.path().join("nowhere");
        time(self.agentsmap(command).envs(["TMPDIR", "TMP"].map(|name| (name, &nowhere))))
    }

    pub fn agentsmap(&self, subcommand: &str) -> Command {
        let mut command = self.command(&self.binary);
        command.arg(subcommand).env("AGENTSMAP_BUN", npm::bun()).env("AGENTSMAP_DAEMON", "1");
        command
    }

    pub fn command(&self, program: &Path) -> Command {
        let mut command = shell::command_at_home(program, &self.home());
        command.current_dir(&self.root);
        command
    }

    fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.agentsmap("daemon").arg("stop").output().ok();
    }
}

/// Resident megabytes of one process.
pub fn memory(id: u64) -> Result<f64> {
    let output = Command::new("ps").args(["-o", "rss=", "-p", &id.to_string()]).output()?;
    Ok(String::from_utf8(output.stdout)?.trim().parse::<f64>()? / 1024.0)
}

pub fn peer() -> Option<PathBuf> {
    env::var_os("PATTIES_PEER").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

pub fn time(command: &mut Command) -> Result<Duration> {
    let start = Instant::now();
    let output = command.stdout(Stdio::null()).output()?;
    let elapsed = start.elapsed();
    // A real repository may have findings, which is status 1.
    ensure!(
        matches!(output.status.code(), Some(0 | 1)),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(elapsed)
}
