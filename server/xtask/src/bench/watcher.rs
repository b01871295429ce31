//! A running `agentsmap watch`, and what it costs.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};

use super::app;
use super::sandbox::{self, Sandbox};

pub struct Watcher<'a> {
    sandbox: &'a Sandbox,
    child: Child,
    events: Lines<BufReader<ChildStdout>>,
    saves: usize,
}

impl<'a> Watcher<'a> {
    pub fn start(sandbox: &'a Sandbox) -> Result<Self> {
        let mut child = sandbox.agentsmap("watch").arg("--json").stdout(Stdio::piped()).spawn()?;
        let events = BufReader::new(child.stdout.take().context("no stdout")?).lines();
        let mut watcher = Self { sandbox, child, events, saves: 0 };
        watcher.wait_for("ready")?;
        Ok(watcher)
    }

    /// Each save changes a fact, and gives the file bytes that it has never had.
    pub fn save_route(&mut self) -> Result<Duration> {
        let (file, index) = (app::api_file(self.saves % 100), self.saves % 100);
        let has_put = fs::read_to_string(self.sandbox.root.join(&file))?.contains("PUT");
        self.save(&file, &app::api(index, if has_put { "POST" } else { "PUT" }))
    }

    pub fn save_tool(&mut self) -> Result<Duration> {
        let index = self.saves % 40;
        self.save(&app::tool_file(index), &app::tool(index, &format!("Edit {}", self.saves)))
    }

    /// Resident megabytes with the daemon, and without Bun.
    pub fn memory(&self) -> Result<f64> {
        let own = sandbox::memory(self.child.id().into())?;
        Ok(own + self.sandbox.daemon().map_or(Ok(0.0), sandbox::memory)?)
    }

    /// The processor time that its threads take in `period`. Only Linux tells.
    pub fn busy_time(&self, period: Duration) -> Option<Duration> {
        let id = self.sandbox.daemon().unwrap_or(self.child.id().into());
        let spent = || {
            let threads = fs::read_dir(format!("/proc/{id}/task")).ok()?.flatten();
            let read = |thread: fs::DirEntry| {
                fs::read_to_string(thread.path().join("schedstat"))
                    .ok()?
                    .split(' ')
                    .next()?
                    .parse::<u64>()
                    .ok()
            };
            threads.map(read).sum::<Option<u64>>().map(Duration::from_nanos)
        };
        let before = spent()?;
        thread::sleep(period);
        Some(spent()?.saturating_sub(before))
    }

    fn save(&mut self, file: &str, text: &str) -> Result<Duration> {
        self.saves += 1;
        let stamp =
            || fs::metadata(self.sandbox.root.join("AGENTS.md")).and_then(|it| it.modified());
        let (before, start) = (stamp()?, Instant::now());
        fs::write(self.sandbox.root.join(file), format!("{text}// {}\n", self.saves))?;
        while stamp()? == before {
            ensure!(
                start.elapsed() < Duration::from_secs(60),
                "the watcher wrote nothing for {file}"
            );
            thread::sleep(Duration::from_micros(500));
        }
        let elapsed = start.elapsed();
        self.wait_for("updated")?;
        Ok(elapsed)
    }

    pub fn wait_for(&mut self, event: &str) -> Result<()> {
        let start = format!("{{\"event\":\"{event}\"");
        let found =
            self.events.by_ref().map_while(Result::ok).find(|line| line.starts_with(&start));
        found.map(drop).context("the watcher ended")
    }
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
