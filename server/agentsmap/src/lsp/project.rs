//! One project that the editor has open: its workspace, and whether that may run and write.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use agentsmap_analysis::{Database, Mode};
use agentsmap_engine::workspace::Disk;
use agentsmap_engine::workspace::trust::Trust;
use agentsmap_engine::workspace::unsaved::Reason;
use agentsmap_engine::{
    Blocks, Buffers, Client, Interrupt, Keeper, Occasion, Options, Pass, Permit, Planned, Terms,
    Wake, Workspace, Writes,
};

use super::editor::Busy;
use super::survey::{Reach, Survey, TakeSurvey};

pub struct Project {
    pub root: PathBuf,
    pub workspace: Workspace,
    /// Whether the client allows or forbids running the project's code, if it has said either.
    pub vouched: Option<bool>,
    pub was_offered_trust: bool,
    pub survey: Survey,
    /// What should be written, as of the last pass.
    pub blocks: Blocks,
    /// The user asked for a write, which is not done yet.
    pub requested_write: Option<Write>,
    /// Modules may run, but the plan is still the one that was made without them.
    pub is_provisional: bool,
    pub is_running_modules: bool,
    /// Why modules cannot run, with the fix.
    pub failure: Option<String>,
    pub busy: Option<Busy>,
    keeper: Keeper,
    /// The trust that the workspace was opened under.
    trust: Trust,
    is_opt_in: bool,
    /// The project has had a block, or the user has asked for one. Until then no module runs.
    is_in_use: bool,
    next_look: Option<Instant>,
    retry: Option<Instant>,
    wake: Wake,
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
        wake_session: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let is_woken = Arc::new(AtomicBool::new(true));
        let flag = is_woken.clone();
        let wake: Wake = Arc::new(move || {
            if !flag.swap(true, Ordering::SeqCst) {
                wake_session();
            }
        });
        Self {
            survey: Survey::of(&Database::new(&root, Mode::Static, Arc::new(Disk))),
            workspace: open(&root, Trust::default(), wake.clone()),
            root,
            vouched,
            was_offered_trust: false,
            blocks: Blocks::default(),
            requested_write: None,
            is_provisional: false,
            is_running_modules: false,
            failure: None,
            busy: None,
            keeper: Keeper::waiting_for_an_edit(),
            trust: Trust::default(),
            is_opt_in,
            is_in_use: false,
            next_look: None,
            retry: None,
            wake,
            is_woken,
        }
    }

    /// What the editor vouches for, or else what the user has recorded.
    pub fn granted_trust(&self) -> Trust {
        self.vouched.map_or_else(|| Trust::of(&self.root), |it| Trust { writes: it, runs: it })
    }

    /// Whether `trust` is all that it takes to keep this project's blocks.
    pub fn is_enough(&self, trust: Trust) -> bool {
        trust.writes && (trust.runs || !self.survey.has_modules)
    }

    pub fn is_trusted(&self) -> bool {
        self.is_enough(self.trust)
    }

    pub fn has_apps(&self) -> bool {
        !self.survey.app_folders.is_empty()
    }

    pub fn reach(&self) -> Reach {
        Reach::of(&self.root, &self.survey, self.is_opt_in)
    }

    /// Whether no block is kept until the user asks for one.
    pub fn is_off(&self) -> bool {
        let is_optional = |block: &Planned| !block.is_expected;
        let planned = &self.blocks.planned;
        self.survey.homes.is_empty()
            && self.requested_write.is_none()
            && (self.is_opt_in || !planned.is_empty() && planned.iter().all(is_optional))
    }

    pub fn is_target(&self, path: &Path) -> bool {
        self.blocks.planned.iter().any(|block| block.path == path)
    }

    /// Why the blocks cannot be kept, with the fix.
    pub fn trouble(&self) -> Option<&str> {
        self.failure.as_deref().or(self.keeper.trouble())
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.next_look.into_iter().chain(self.retry).min()
    }

    /// Takes in what has happened.
    pub fn advance(&mut self) -> Option<Pass> {
        self.is_in_use |= !self.is_off();
        // Trust can be given or taken in a terminal at any time.
        let trust = if self.is_in_use { self.granted_trust() } else { Trust::default() };
        if std::mem::replace(&mut self.trust, trust) != trust {
            self.workspace = open(&self.root, trust, self.wake.clone());
            self.is_provisional = trust.runs;
            self.is_woken.store(true, Ordering::SeqCst);
        }
        if self.retry.take_if(|at| *at <= Instant::now()).is_some() {
            self.request_pass();
        }
        let is_due = self.next_look.is_some_and(|at| at <= Instant::now());
        if !(self.is_woken.swap(false, Ordering::SeqCst) || is_due) {
            return None;
        }
        let progress = self.workspace.advance();
        self.next_look = progress.next_look.map(|wait| Instant::now() + wait);
        self.is_running_modules = progress.is_running_modules;
        let mut pass = progress.pass?;
        if std::mem::replace(&mut self.failure, progress.failure) != self.failure {
            pass.notices.extend(self.failure.clone());
        }
        let (terms, was_off) = (Terms::followed(Buffers::new()), self.is_off());
        self.survey = self.workspace.ask_on(&TakeSurvey, &terms, &Interrupt::default()).ok()?;
        (self.blocks, self.is_provisional) = (pass.blocks.clone(), false);
        if was_off && !self.is_off() {
            self.request_pass();
        }
        Some(pass)
    }

    /// Writes those of the last pass's blocks that `is_meant` accepts, as far as the gate allows.
    pub fn keep(
        &mut self,
        is_asked_for: bool,
        in_editor: &BTreeMap<PathBuf, Reason>,
        is_meant: impl Fn(&Planned) -> bool,
    ) -> Writes {
        let occasion = match is_asked_for {
            true => Occasion::Click,
            false => Occasion::Editor { creates_required: !self.is_opt_in },
        };
        // Without Bun, a write would replace what is known with "see source".
        if !self.is_trusted() || self.is_provisional || self.failure.is_some() {
            return Writes::default();
        }
        let mut blocks = self.blocks.clone();
        blocks.planned.retain(is_meant);
        let permit = Permit { occasion, is_trusted: true, in_editor };
        let writes = self.keeper.keep(&mut self.workspace, &blocks, &permit);
        self.retry = self.retry.into_iter().chain(writes.retry).min();
        // A first block switches the project on at once, and a pass follows each write.
        for block in blocks.planned.iter().filter(|it| writes.written.contains(&it.file)) {
            self.survey.homes.push(block.home.clone());
            self.next_look = Some(Instant::now());
        }
        writes
    }

    pub fn request_pass(&mut self) {
        self.refresh(Some(BTreeSet::new()));
    }

    /// Reads `paths` again at once, or everything, without waiting for the watcher to report a change.
    pub fn refresh(&mut self, paths: Option<BTreeSet<PathBuf>>) {
        self.workspace.refresh(paths.as_ref());
        self.next_look = Some(Instant::now());
    }
}

/// Only a project with some trust has a daemon.
fn open(root: &Path, trust: Trust, wake: Wake) -> Workspace {
    let options = Options { runs_modules: trust.runs, defers_history: true, ..Options::default() };
    Workspace::following(root, &options, (!trust.is_none()).then_some(Client::Lasting), wake)
}
