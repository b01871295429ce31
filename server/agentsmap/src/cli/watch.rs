//! `agentsmap watch`.

use std::io;
use std::sync::{Arc, mpsc};
use std::time::Instant;

use agentsmap_analysis::Database;
use agentsmap_protocol::{Diagnostic, Severity, WatchEvent};
use anyhow::{Result, bail};

use super::findings::Findings;
use super::project::{Project, require_app};
use super::{Status, terminal};
use crate::engine::{Live, Pass};
use crate::signals;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  agentsmap watch\n  agentsmap watch --json")]
pub struct Arguments {
    #[command(flatten)]
    project: Project,
    /// Print a line of JSON for each event: "ready", "updated" or "diagnostics"
    #[arg(long)]
    json: bool,
}

enum Event {
    Wake,
    Stop,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let root = arguments.project.root()?;
    let (sender, events) = mpsc::channel();
    let waker = sender.clone();
    let wake = Arc::new(move || drop(waker.send(Event::Wake)));
    let mut live = Live::open(&root, arguments.project.options(), wake);
    require_app(live.engine().db())?;
    arguments.project.record_trust(&root);
    signals::on_stop(move |_| drop(sender.send(Event::Stop)))?;

    let mut reporter = Reporter { is_json: arguments.json, is_ready: false, reported: Vec::new() };
    loop {
        let pass = live.advance(|_| true);
        if let Some(cause) = live.engine().failure().filter(|_| !reporter.is_ready) {
            bail!("{cause}");
        }
        if let Some(pass) = pass
            && reporter.report(pass, live.engine().db()).is_err()
        {
            // No one is reading any more.
            return Ok(Status::Fine);
        }
        let first = match live.deadline() {
            Some(at) => events.recv_timeout(at.saturating_duration_since(Instant::now())).ok(),
            None => events.recv().ok(),
        };
        if first.into_iter().chain(events.try_iter()).any(|event| matches!(event, Event::Stop)) {
            return Ok(Status::Fine);
        }
    }
}

struct Reporter {
    is_json: bool,
    is_ready: bool,
    reported: Vec<Diagnostic>,
}

impl Reporter {
    fn report(&mut self, pass: Pass, db: &Database) -> io::Result<()> {
        pass.notices.iter().for_each(terminal::warning);
        if !pass.written.is_empty() {
            self.emit(&WatchEvent::Updated { files: pass.written })?;
        }
        let diagnostics = Findings::besides_drift(db).diagnostics();
        if diagnostics != self.reported {
            self.emit(&WatchEvent::Diagnostics { diagnostics: diagnostics.clone() })?;
            self.reported = diagnostics;
        }
        if !std::mem::replace(&mut self.is_ready, true) {
            self.emit(&WatchEvent::Ready)?;
        }
        Ok(())
    }

    fn emit(&self, event: &WatchEvent) -> io::Result<()> {
        if self.is_json {
            return terminal::try_print(serde_json::to_string(event)? + "\n");
        }
        let lines = match event {
            WatchEvent::Ready => vec!["watching for changes".to_owned()],
            WatchEvent::Updated { files } => {
                files.iter().map(|file| format!("updated {file}")).collect()
            }
            WatchEvent::Diagnostics { diagnostics } => self.news(diagnostics),
        };
        let lines = lines.iter().map(|line| format!("agentsmap: {}\n", terminal::plain(line)));
        terminal::try_print(lines.collect::<String>())
    }

    /// A line for each finding that is new. One that has only moved is not.
    fn news(&self, diagnostics: &[Diagnostic]) -> Vec<String> {
        let matters = |diagnostic: &&Diagnostic| diagnostic.severity != Severity::Hint;
        if !diagnostics.iter().any(|it| matters(&it)) && self.reported.iter().any(|it| matters(&it))
        {
            return vec!["no findings left".to_owned()];
        }
        let is_new = |new: &&Diagnostic| {
            !self.reported.iter().any(|old| old.file == new.file && old.message == new.message)
        };
        diagnostics.iter().filter(matters).filter(is_new).map(ToString::to_string).collect()
    }
}
