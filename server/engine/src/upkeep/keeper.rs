//! Carries out the gate's decisions, and remembers what they rest on.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use agentsmap_protocol::RelativePath;

use super::gate::{self, Decision, Occasion, Permit, Refusal};
use super::holds::Holds;
use super::last_write;
use super::rivals::Rivals;
use crate::engine::{Blocks, Buffers, Interrupt, Planned, Terms};
use crate::git::Repository;
use crate::interface::Workspace;
use crate::questions::BearsOnBlocks;
use crate::workspace::log::{self, Kind};
use crate::writer::Failure;

const BUSY_RETRY: Duration = Duration::from_millis(100);
const FAILED_RETRY: Duration = Duration::from_secs(5);
/// After waiting this long for git's lock we tell the user, since few commands hold it longer.
const LONG_LOCK: Duration = Duration::from_secs(5);
const LONG_LOCK_RETRY: Duration = Duration::from_secs(1);

pub struct Keeper {
    holds: Holds,
    rivals: Rivals,
    /// The trouble at the last call, so that each is told once.
    troubles: Vec<String>,
    /// Since when a write has waited for git's lock, and whether the user has heard of it.
    locked: Option<(Instant, bool)>,
}

/// What became of each block.
#[derive(Debug, Default)]
pub struct Writes {
    pub written: Vec<RelativePath>,
    pub unchanged: Vec<RelativePath>,
    pub refused: Vec<(RelativePath, Refusal)>,
    pub failed: Vec<(RelativePath, Failure)>,
    /// The blocks that the front may now put into its open documents.
    pub for_editor: Vec<Planned>,
    /// What the user must hear of the writes that were made, such as where their text was kept.
    pub notices: Vec<String>,
    /// Why a block cannot be kept, with the fix, unless an earlier call has said so.
    pub new_troubles: Vec<String>,
    /// News for a terminal, which is not worth interrupting an editor's user.
    pub remark: Option<String>,
    /// When to ask for a pass and try again.
    pub retry: Option<Instant>,
}

impl Keeper {
    /// For a front that the user has just started in order to write: a stale block is not held.
    pub fn afresh() -> Self {
        Self::with(Holds::default())
    }

    /// For a front that starts by itself: a block that git left stale stays so until the user edits
    /// the app.
    pub fn waiting_for_an_edit() -> Self {
        Self::with(Holds::after_git())
    }

    fn with(holds: Holds) -> Self {
        Self { holds, rivals: Rivals::default(), troubles: Vec::new(), locked: None }
    }

    /// Why the last call could not write, with the fix.
    pub fn trouble(&self) -> Option<&str> {
        self.troubles.first().map(String::as_str)
    }

    /// Writes each of `blocks` that the gate lets through, and has `workspace` read those again.
    pub fn keep(
        &mut self,
        workspace: &mut Workspace,
        blocks: &Blocks,
        permit: &Permit<'_>,
    ) -> Writes {
        let _span = tracing::info_span!("write").entered();
        let (root, repository) = (workspace.root().to_path_buf(), Repository::at(&blocks.top));
        let lock = repository.as_ref().and_then(Repository::lock);
        let is_asked_for = matches!(permit.occasion, Occasion::Command | Occasion::Click);
        let (mut writes, mut troubles) = (Writes::default(), Vec::new());
        let decisions = self.decide(workspace, blocks, permit, repository.as_ref(), lock.is_some());
        let mut touched = BTreeSet::new();
        for (block, decision) in blocks.planned.iter().zip(decisions) {
            let file = block.file.clone();
            let staged = match &decision {
                Decision::Write => None,
                Decision::Restore(staged) => Some(staged.as_slice()),
                Decision::ThroughEditor => {
                    if block.differs {
                        last_write::record(block, &block.spliced());
                    }
                    writes.for_editor.push(block.clone());
                    continue;
                }
                Decision::Refuse(refusal) => {
                    if let Refusal::Rival(_) = refusal {
                        troubles.push((Kind::RivalWriter, rival_notice(block, blocks)));
                    }
                    if let Refusal::Rival(until) | Refusal::NotYet(until) = refusal {
                        writes.retry_at(*until);
                    }
                    writes.refused.push((file, *refusal));
                    continue;
                }
            };
            // The decision holds only while the file's text and the repository's state are unchanged.
            let is_as_decided = |old: Option<&[u8]>| {
                is_asked_for || block.has_seen(old) && self.holds.are_current(repository.as_ref())
            };
            match block.block().write(staged, patience(permit.occasion), is_as_decided) {
                Ok(outcome) => {
                    if is_asked_for {
                        self.holds.release(block);
                    }
                    writes.notices.extend(outcome.notice);
                    if outcome.has_changed {
                        log::record(Kind::Write, &root, format_args!("wrote {file}"));
                        self.holds.note_write(block, staged);
                        self.rivals.note_write(block);
                        writes.written.push(file);
                    } else {
                        writes.unchanged.push(file);
                    }
                    touched
                        .extend((outcome.has_changed || block.differs).then(|| block.path.clone()));
                }
                Err(Failure::Damaged) => {}
                Err(failure) => {
                    let is_busy = matches!(failure, Failure::Busy);
                    writes
                        .retry_at(Instant::now() + if is_busy { BUSY_RETRY } else { FAILED_RETRY });
                    if is_asked_for || !is_busy {
                        troubles.push((Kind::Notice, format!("cannot write {file}: {failure}")));
                    }
                    touched.extend(is_busy.then(|| block.path.clone()).filter(|_| is_asked_for));
                    writes.failed.push((file, failure));
                }
            }
        }
        if !touched.is_empty() && !workspace.is_cold() {
            workspace.refresh(Some(&touched));
        }
        self.note_lock(lock, &mut writes);
        for (kind, trouble) in troubles.iter().filter(|(_, it)| !self.troubles.contains(it)) {
            log::record(*kind, &root, trouble);
            writes.new_troubles.push(trouble.clone());
        }
        writes.remark.iter().for_each(|remark| log::record(Kind::Notice, &root, remark));
        self.troubles = troubles.into_iter().map(|(_, trouble)| trouble).collect();
        writes
    }

    fn decide(
        &mut self,
        workspace: &mut Workspace,
        blocks: &Blocks,
        permit: &Permit<'_>,
        repository: Option<&Repository>,
        is_locked: bool,
    ) -> Vec<Decision> {
        let workspace = RefCell::new(workspace);
        let bearing = |paths: Vec<PathBuf>| {
            let (terms, interrupt) = (Terms::followed(Buffers::new()), Interrupt::default());
            let answer = workspace.borrow_mut().ask_on(&BearsOnBlocks(paths), &terms, &interrupt);
            answer.unwrap_or_default()
        };
        let round = (!is_locked).then(|| self.holds.begin(blocks, repository, &bearing));
        let decide =
            |block| gate::decide(block, permit, round.as_ref(), (&mut self.holds, &self.rivals));
        blocks.planned.iter().map(decide).collect()
    }

    fn note_lock(&mut self, lock: Option<PathBuf>, writes: &mut Writes) {
        let locked = self.locked.take();
        let is_waiting = writes.refused.iter().any(|(_, it)| matches!(it, Refusal::NotYet(_)));
        let Some(lock) = lock.filter(|_| is_waiting) else { return };
        let (since, is_told) = locked.unwrap_or((Instant::now(), false));
        let is_long = since.elapsed() > LONG_LOCK;
        if is_long {
            writes.retry = Some(Instant::now() + LONG_LOCK_RETRY);
        }
        writes.remark = (is_long && !is_told).then(|| {
            let lock = lock.display();
            format!(
                "waiting for git to release {lock}. If no git command is running, delete that file"
            )
        });
        self.locked = Some((since, is_long));
    }
}

impl Writes {
    fn retry_at(&mut self, time: Instant) {
        self.retry = Some(self.retry.map_or(time, |earlier| earlier.min(time)));
    }
}

/// How long to wait for another program to finish with a target. A front that lasts tries again later.
fn patience(occasion: Occasion) -> Duration {
    match occasion {
        Occasion::Command => Duration::from_secs(5),
        Occasion::Click | Occasion::Hook => Duration::from_millis(200),
        Occasion::Watch | Occasion::Editor { .. } => Duration::ZERO,
    }
}

fn rival_notice(block: &Planned, blocks: &Blocks) -> String {
    let advice = blocks.rival_advice.as_ref().map(|it| format!(". {it}")).unwrap_or_default();
    format!(
        "another program keeps replacing the block in {}, so agentsmap backs off and leaves it for \
         now. Stop that program{advice}",
        block.file
    )
}
