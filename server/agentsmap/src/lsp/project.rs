//! One project that the editor has open: its engine, and whether that may run and write.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use agentsmap_analysis::{Database, Output};
use agentsmap_engine::workspace::{trust, unsaved};
use agentsmap_engine::{Live, Options, Pass};

use super::editor::Busy;
use super::reach::Reach;

pub struct Project {
    pub root: PathBuf,
    pub live: Live,
    /// Whether the client allows or forbids running the project's code, if it has said either.
    pub vouched: Option<bool>,
    pub was_offered_trust: bool,
    pub reach: Reach,
    /// The files that get a block, as of the last pass.
    pub targets: Vec<PathBuf>,
    /// The user asked for a write, which is not done yet.
    pub requested_write: Option<Write>,
    /// Modules may run, but the plan is still the one that was made without them.
    pub is_provisional: bool,
    pub busy: Option<Busy>,
    /// The project has had a block, or the user has asked for one. Until then no module runs.
    is_in_use: bool,
    is_woken: Arc<AtomicBool>,
    /// The notices from the pass that [`Self::open`] made. The next pass reports them.
    early_notices: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Write {
    WithinReach,
    Everywhere,
}

impl Project {
    pub fn open(
        root: PathBuf,
        vouched: Option<bool>,
        is_opt_in: bool,
        wake_session: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let is_woken = Arc::new(AtomicBool::new(true));
        let flag = is_woken.clone();
        let wake = Arc::new(move || {
            flag.store(true, Ordering::SeqCst);
            wake_session();
        });
        let options = Options { defers_history: true, ..Options::default() };
        let mut live = Live::open(&root, &options, wake);
        // Rows and links need a plan, and an editor asks for them before any module has run.
        let early_notices = live.advance(|_| false).unwrap_or_default().notices;
        live.request_pass();
        if is_opt_in {
            live.wait_for_an_edit();
        }
        let db = live.engine().db();
        let reach = if is_opt_in { Reach::of_blocks(db) } else { Reach::Everything };
        Self {
            root,
            targets: targets(db),
            is_in_use: false,
            reach,
            live,
            vouched,
            was_offered_trust: false,
            requested_write: None,
            is_provisional: false,
            busy: None,
            early_notices,
            is_woken,
        }
    }

    pub fn is_trusted(&self) -> bool {
        self.live.engine().runs_modules()
    }

    pub fn has_apps(&self) -> bool {
        self.live.engine().db().has_apps()
    }

    /// Whether the project is idle until the user asks for a block.
    pub fn is_off(&self) -> bool {
        self.reach.is_empty() && self.requested_write.is_none()
    }

    /// Takes in what has happened. A file in `held` is not written.
    pub fn advance(&mut self, auto_write: bool, held: &BTreeSet<PathBuf>) -> Option<Pass> {
        self.is_in_use |= !self.is_off();
        // Trust can be given or taken in a terminal at any time.
        let is_trusted =
            self.is_in_use && self.vouched.unwrap_or_else(|| trust::is_trusted(&self.root));
        if is_trusted != self.is_trusted() {
            self.live.engine_mut().allow_modules(is_trusted);
            self.is_provisional = is_trusted;
        }
        let is_due = self.live.deadline().is_some_and(|deadline| deadline <= Instant::now());
        if !(self.is_woken.swap(false, Ordering::SeqCst) || is_due) {
            return None;
        }
        let may_write = |output: &Output| {
            let is_wanted = match self.requested_write {
                Some(Write::Everywhere) => true,
                None if !auto_write => false,
                _ => self.reach.allows_writing(&output.path),
            };
            is_trusted
                && is_wanted
                && !held.contains(&output.path)
                && !unsaved::is_claimed(&output.path)
        };
        let mut pass = self.live.advance(may_write)?;
        self.survey();
        self.is_provisional = false;
        pass.notices.append(&mut self.early_notices);
        Some(pass)
    }

    fn survey(&mut self) {
        let db = self.live.engine().db();
        self.targets = targets(db);
        if self.reach != Reach::Everything {
            let old = std::mem::replace(&mut self.reach, Reach::of_blocks(db));
            if old != self.reach {
                self.live.request_pass();
            }
        }
    }

    /// Reads `path` again at once, without waiting for the watcher to report it.
    pub fn refresh(&mut self, path: &Path) {
        self.live.engine_mut().refresh(Some(&[path.to_path_buf()].into()));
    }
}

fn targets(db: &Database) -> Vec<PathBuf> {
    db.plan().outputs.iter().map(|output| output.path.clone()).collect()
}
