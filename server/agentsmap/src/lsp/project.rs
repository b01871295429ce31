//! One project that the editor has open: its engine, and whether that may run and write.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use agentsmap_analysis::{Database, Output};
use agentsmap_engine::workspace::{trust, unsaved};
use agentsmap_engine::{Member, Options, Pass, Shared};

use super::editor::Busy;
use super::reach::Reach;

pub struct Project {
    pub root: PathBuf,
    pub member: Member,
    /// The daemon's engine, which the project uses only while it is trusted.
    shared: Option<Arc<Shared>>,
    wake: Arc<dyn Fn() + Send + Sync>,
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
        shared: Option<Arc<Shared>>,
        wake_session: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let is_woken = Arc::new(AtomicBool::new(true));
        let flag = is_woken.clone();
        let wake = Arc::new(move || {
            flag.store(true, Ordering::SeqCst);
            wake_session();
        });
        let may_share = vouched.unwrap_or_else(|| trust::is_trusted(&root));
        let joined = shared.as_ref().filter(|_| may_share);
        let mut member = join(&root, joined, wake.clone());
        if is_opt_in && !member.is_followed() {
            member.live_mut().wait_for_an_edit();
        } else if !is_opt_in {
            member.live_mut().start_afresh();
        }
        let (db, is_provisional) = (member.live().engine().db(), joined.is_some());
        let reach = if is_opt_in { Reach::of_blocks(db) } else { Reach::Everything };
        Self {
            root,
            targets: targets(db),
            is_in_use: false,
            reach,
            member,
            shared,
            wake,
            vouched,
            was_offered_trust: false,
            requested_write: None,
            is_provisional,
            busy: None,
            is_woken,
        }
    }

    pub fn is_trusted(&self) -> bool {
        self.member.live().engine().runs_modules()
    }

    pub fn has_apps(&self) -> bool {
        self.member.live().engine().db().has_apps()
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
            match &self.shared {
                Some(shared) => {
                    self.member = join(&self.root, is_trusted.then_some(shared), self.wake.clone());
                }
                None => self.member.live_mut().engine_mut().allow_modules(is_trusted),
            }
            self.is_provisional = is_trusted;
        }
        let (requested_write, reach, held) =
            (self.requested_write, self.reach.clone(), held.clone());
        self.member.follow(move |output: &Output| {
            let is_wanted = match requested_write {
                Some(Write::Everywhere) => true,
                None if !auto_write || output.is_first => false,
                _ => reach.allows_writing(&output.path),
            };
            is_trusted
                && is_wanted
                && !held.contains(&output.path)
                && !unsaved::is_claimed(&output.path)
        });
        let is_due =
            self.member.live().deadline().is_some_and(|deadline| deadline <= Instant::now());
        if !(self.is_woken.swap(false, Ordering::SeqCst) || is_due) {
            return None;
        }
        let pass = self.member.advance()?;
        self.survey();
        self.is_provisional = false;
        Some(pass)
    }

    fn survey(&mut self) {
        let db = self.member.live().engine().db();
        self.targets = targets(db);
        if self.reach != Reach::Everything {
            let old = std::mem::replace(&mut self.reach, Reach::of_blocks(db));
            if old != self.reach {
                self.member.live_mut().request_pass();
            }
        }
    }

    /// Reads `path` again at once, without waiting for the watcher to report it.
    pub fn refresh(&mut self, path: &Path) {
        self.member.live_mut().engine_mut().refresh(Some(&[path.to_path_buf()].into()));
    }
}

/// Joins the daemon's engine, or opens one that runs no modules yet.
fn join(root: &Path, shared: Option<&Arc<Shared>>, wake: Arc<dyn Fn() + Send + Sync>) -> Member {
    let options = Options { defers_history: true, ..Options::default() };
    let mut member = shared.map_or_else(|| Shared::open(root, &options), Arc::clone).join(wake);
    let live = member.live_mut();
    live.catch_up();
    // Rows and links need a plan, and an editor asks for them before any module has run.
    live.plan_ahead();
    live.request_pass();
    member
}

fn targets(db: &Database) -> Vec<PathBuf> {
    db.plan().outputs.iter().map(|output| output.path.clone()).collect()
}
