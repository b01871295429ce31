//! One project that the editor has open: its engine, and whether that may run and write.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::editor::Busy;
use super::queue::Queue;
use super::session::Session;
use crate::engine::{Drafts, Live, Options, Pass};
use crate::workspace::trust;

pub struct Project {
    pub root: PathBuf,
    pub live: Live,
    /// What the client says of running its code, if anything.
    pub vouched: Option<bool>,
    pub was_offered_trust: bool,
    /// The user asked for a write, which is not done yet.
    pub is_write_requested: bool,
    /// Modules may run, but the plan is still the one that was made without them.
    pub is_provisional: bool,
    pub busy: Option<Busy>,
    is_woken: Arc<AtomicBool>,
    /// Those of the pass that [`Self::open`] made, for the next one to give.
    early_notices: Vec<String>,
}

impl Project {
    pub fn open(root: PathBuf, vouched: Option<bool>, queue: Queue<Session>) -> Self {
        let is_woken = Arc::new(AtomicBool::new(true));
        let flag = is_woken.clone();
        let wake = Arc::new(move || {
            flag.store(true, Ordering::SeqCst);
            queue.tell(|_| {});
        });
        let mut live = Live::open(&root, &Options::default(), wake);
        // Rows and links need a plan, and an editor asks for them before any module has run.
        let early_notices = live.advance(|_| false).unwrap_or_default().notices;
        live.request_pass();
        Self {
            root,
            live,
            vouched,
            was_offered_trust: false,
            is_write_requested: false,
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

    /// Takes in what has happened. A file in `drafts` is not written.
    pub fn advance(&mut self, auto_write: bool, drafts: &Drafts) -> Option<Pass> {
        // Trust can be given or taken in a terminal at any time.
        let is_trusted = self.vouched.unwrap_or_else(|| trust::is_trusted(&self.root));
        if is_trusted != self.is_trusted() {
            self.live.engine_mut().allow_modules(is_trusted);
            self.is_provisional = is_trusted;
        }
        let is_due = self.live.deadline().is_some_and(|deadline| deadline <= Instant::now());
        if !(self.is_woken.swap(false, Ordering::SeqCst) || is_due) {
            return None;
        }
        let may_write = is_trusted && (auto_write || self.is_write_requested);
        let mut pass =
            self.live.advance(|output| may_write && !drafts.contains_key(&output.path))?;
        self.is_provisional = false;
        pass.notices.append(&mut self.early_notices);
        Some(pass)
    }

    /// Does not wait for the watcher to hear of `path`.
    pub fn refresh(&mut self, path: &Path) {
        self.live.engine_mut().refresh(Some(&[path.to_path_buf()].into()));
    }
}
