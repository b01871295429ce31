//! The writes that nobody asked for. They give way to git, and to a rival generator.

use std::time::{Duration, Instant};

use agentsmap_analysis::Output;
use agentsmap_protocol::RelativePath;
use agentsmap_text::Text;
use serde::{Deserialize, Serialize};

use super::Engine;
use super::holds::{Decision, Holds};
use super::rivals::Rivals;
use crate::git::Repository;
use crate::writer::{self, Failure};

pub(super) const RIVAL: &str = "another program keeps replacing the block";
const BUSY_RETRY: Duration = Duration::from_millis(100);
const FAILED_RETRY: Duration = Duration::from_secs(5);
/// After waiting this long for git's lock we tell the user, since few commands hold it longer.
const LONG_LOCK: Duration = Duration::from_secs(5);
const LONG_LOCK_RETRY: Duration = Duration::from_secs(1);

/// One round of bringing the files up to date.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Pass {
    pub written: Vec<RelativePath>,
    /// The files that stay as git left them, even if they are stale.
    pub held: Vec<RelativePath>,
    /// New trouble that is no finding, with its fix.
    pub notices: Vec<String>,
    /// News for a terminal or a log, which is not worth interrupting an editor's user.
    pub remarks: Vec<String>,
}

impl Pass {
    pub(super) fn add(&mut self, later: &Self) {
        self.written.extend_from_slice(&later.written);
        self.held.clone_from(&later.held);
        self.notices.extend_from_slice(&later.notices);
        self.remarks.extend_from_slice(&later.remarks);
    }
}

#[derive(Default)]
pub(super) struct Upkeep {
    pub is_commanded: bool,
    holds: Holds,
    rivals: Rivals,
    /// What the last pass had to say, so that it is said once.
    notices: Vec<String>,
    /// Since when a write has waited for git's lock, and whether the user has heard of it.
    locked: Option<(Instant, bool)>,
}

impl Upkeep {
    pub fn wait_for_an_edit(&mut self) {
        self.holds = Holds::after_git();
    }

    pub fn start_afresh(&mut self) {
        (self.holds, self.notices) = (Holds::default(), Vec::new());
    }

    pub fn trouble(&self) -> Option<&str> {
        self.notices.first().map(String::as_str)
    }

    /// Writes what `may_write` accepts and nothing holds back. Returns when to try again.
    pub fn write(
        &mut self,
        engine: &mut Engine,
        may_write: &impl Fn(&Output) -> bool,
        pass: &mut Pass,
    ) -> Option<Instant> {
        let mut notices = Vec::from_iter(engine.runner.failure().map(str::to_owned));
        // Without Bun, a write would replace what is known with "see source".
        let outputs =
            engine.db.plan().outputs.iter().filter(|it| notices.is_empty() && may_write(it));
        let outputs: Vec<Output> = outputs.cloned().collect();
        let repository = Repository::at(engine.db.top());
        let mut retries = Vec::new();
        let decisions = self.decide(engine, repository.as_ref(), &outputs, pass);

        pass.held.clear();
        for (output, decision) in outputs.iter().zip(&decisions) {
            match decision {
                Decision::Hold | Decision::Restore(_) => pass.held.push(output.file.clone()),
                Decision::Wait(until) => retries.push(*until),
                Decision::Write => {}
            }
        }
        let writes = engine.write_with(|db, output| {
            let decision = &decisions[outputs.iter().position(|it| it.path == output.path)?];
            let is_due = matches!(decision, Decision::Write | Decision::Restore(_));
            (is_due && self.rivals.pause(output).is_none()).then(|| {
                let staged = match decision {
                    Decision::Restore(staged) => Some(staged.as_slice()),
                    _ => None,
                };
                // The decision holds only while the file's text and the repository's state are
                // unchanged.
                let is_as_decided = |old: Option<&[u8]>| {
                    old.map(Text::decode).as_ref().map(Text::as_str) == db.text(&output.path)
                        && self.holds.are_current(repository.as_ref())
                };
                writer::Block::of(output)
                    .write(staged, Duration::ZERO, |old| self.is_commanded || is_as_decided(old))
                    .map(|written| written.has_changed)
            })
        });

        for (output, decision) in outputs.iter().zip(&decisions) {
            if self.is_commanded {
                self.holds.release(output);
            }
            if self.is_commanded || writes.written.contains(&output.file) {
                self.holds.note_write(&engine.db, output);
            }
            if writes.written.contains(&output.file) {
                self.rivals.note_write(output);
            } else if let Some(end) = self.rivals.pause(output)
                && *decision == Decision::Write
                && engine.db.is_stale(output)
            {
                retries.push(end);
                let advice = engine
                    .db
                    .generators()
                    .find_map(|(_, it)| Some(format!(". If it is {}, {}", it.name, it.fix?)));
                notices.push(format!(
                    "{RIVAL} in {}, so agentsmap backs off and leaves it for \
                     now. Stop that program{}",
                    output.file,
                    advice.unwrap_or_default()
                ));
            }
        }
        self.is_commanded &= outputs.is_empty() || !engine.is_idle();
        for (file, failure) in writes.failed {
            let is_busy = matches!(failure, Failure::Busy);
            retries.push(Instant::now() + if is_busy { BUSY_RETRY } else { FAILED_RETRY });
            notices.extend((!is_busy).then(|| format!("cannot write {file}: {failure}")));
        }
        pass.written.extend(writes.written);
        pass.notices.extend(notices.iter().filter(|it| !self.notices.contains(it)).cloned());
        self.notices = notices;
        retries.into_iter().min()
    }

    /// A decision for each of `outputs`.
    fn decide(
        &mut self,
        engine: &Engine,
        repository: Option<&Repository>,
        outputs: &[Output],
        pass: &mut Pass,
    ) -> Vec<Decision> {
        let (db, locked) = (&engine.db, self.locked.take());
        if outputs.is_empty() {
            return Vec::new();
        }
        if self.is_commanded {
            self.holds.begin(db, repository);
            return outputs.iter().map(|_| Decision::Write).collect();
        }
        let Some(lock) = repository.and_then(Repository::lock) else {
            let round = self.holds.begin(db, repository);
            return outputs.iter().map(|output| self.holds.decide(&round, output)).collect();
        };
        if !outputs.iter().any(|output| db.before_and_after(output).is_some()) {
            return outputs.iter().map(|_| Decision::Hold).collect();
        }
        let (since, is_told) = locked.unwrap_or((Instant::now(), false));
        let is_long = since.elapsed() > LONG_LOCK;
        if is_long && !is_told {
            pass.remarks.push(format!(
                "waiting for git to release {}. If no git command is running, delete that file",
                lock.display()
            ));
        }
        self.locked = Some((since, is_long));
        let retry = Instant::now() + if is_long { LONG_LOCK_RETRY } else { BUSY_RETRY };
        outputs.iter().map(|_| Decision::Wait(retry)).collect()
    }
}
