//! The watcher's loop.

use std::collections::BTreeSet;
use std::sync::mpsc::Receiver;
use std::time::Instant;

use agentsmap_engine::workspace::trust::Trust;
use agentsmap_engine::{
    Buffers, Interrupt, Keeper, Occasion, Permit, Question, Snapshot, Terms, Workspace, Writes,
};
use agentsmap_protocol::Diagnostic;
use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::reporter::Reporter;

pub enum Event {
    Wake,
    Stop,
}

/// Asks for all findings.
#[derive(Serialize, Deserialize)]
pub struct Diagnose;

impl Question for Diagnose {
    type Answer = Vec<Diagnostic>;

    fn answer(&self, db: &Snapshot) -> Vec<Diagnostic> {
        db.report().diagnostics()
    }
}

/// Writes and reports after each pass, until the report has no reader or `Stop` comes.
pub fn follow(
    mut workspace: Workspace,
    events: &Receiver<Event>,
    mut reporter: Reporter,
    record_trust: impl Fn(Trust),
) -> Result<()> {
    let (mut keeper, permit) = (Keeper::afresh(), Permit::of(Occasion::Watch, true));
    let (mut retry, mut told_failure, mut used) = (None, None, Trust::default());
    loop {
        if retry.take_if(|at| *at <= Instant::now()).is_some() {
            workspace.refresh(Some(&BTreeSet::new()));
        }
        let progress = workspace.advance();
        let next_look = progress.next_look.map(|wait| Instant::now() + wait);
        if let Some(cause) = progress.failure.as_ref().filter(|_| !reporter.is_ready) {
            bail!("{cause}");
        }
        if let Some(mut pass) = progress.pass {
            // Without Bun, a write would replace what is known with "see source".
            let writes = match progress.failure {
                Some(_) => Writes::default(),
                None => keeper.keep(&mut workspace, &pass.blocks, &permit),
            };
            if std::mem::replace(&mut told_failure, progress.failure.clone()) != progress.failure {
                pass.notices.extend(progress.failure);
            }
            retry = writes.retry;
            // Each kind is recorded once, so that a running watcher does not undo `trust --revoke`.
            let now = Trust {
                writes: !(used.writes || writes.written.is_empty() && writes.unchanged.is_empty()),
                runs: !used.runs && pass.blocks.has_run_modules,
            };
            if !now.is_none() {
                record_trust(now);
                used = Trust { writes: used.writes || now.writes, runs: used.runs || now.runs };
            }
            let terms = Terms::followed(Buffers::new());
            let diagnostics = workspace.ask_on(&Diagnose, &terms, &Interrupt::default())?;
            if reporter.report(&pass, writes, diagnostics).is_err() {
                return Ok(());
            }
        }
        let first = match next_look.into_iter().chain(retry).min() {
            Some(at) => events.recv_timeout(at.saturating_duration_since(Instant::now())).ok(),
            None => events.recv().ok(),
        };
        if first.into_iter().chain(events.try_iter()).any(|event| matches!(event, Event::Stop)) {
            return Ok(());
        }
    }
}
