//! An engine that can follow the disk. A follower calls [`Live::advance`] when woken, and at the
//! deadline.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use agentsmap_analysis::{Mode, Output, Plan};
use serde::{Deserialize, Serialize};

use super::blocks::Blocks;
use super::buffers::Buffers;
use super::coverage::Coverage;
use super::presence::Presence;
use super::runner::Wake;
use super::state::{Engine, Options};
use crate::watch::{Changes, Watcher};
use crate::workspace::log::{self, Kind};

/// How long the modules may go without a reply before other changes are written without them.
const GRACE: Duration = Duration::from_millis(500);
/// The grace period at the start is longer, because no earlier rows can stand in for slow modules.
const FIRST_GRACE: Duration = Duration::from_secs(10);
/// The cache is saved once the saves pause.
const CACHE_DELAY: Duration = Duration::from_secs(2);

/// The project has come to rest after a change, so this is a good time to write.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Pass {
    pub blocks: Blocks,
    /// New trouble that is no finding, with its fix.
    pub notices: Vec<String>,
    /// News for a terminal or a log, which is not worth interrupting an editor's user.
    pub remarks: Vec<String>,
}

/// What a follower learns each time that it looks.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    /// The passes since its last look, as one.
    pub pass: Option<Pass>,
    /// When to look again, unless it is woken before.
    pub next_look: Option<Duration>,
    pub is_running_modules: bool,
    /// Why modules cannot run, with the fix.
    pub failure: Option<String>,
}

pub(super) struct Live {
    pub engine: Engine,
    wake: Wake,
    /// The disk is watched only while someone follows it, or may soon ask again.
    coverage: Option<Coverage>,
    allows_modules: bool,
    /// Something changed since the last pass.
    is_dirty: bool,
    /// A client has changed something since the last [`Self::advance`].
    is_requested: bool,
    /// When to make a pass although modules are still running.
    due: Option<Instant>,
    /// The plan for the saved files, which an editor is shown until the next pass.
    plan: Option<Arc<Plan>>,
    /// A pass has had the modules' results.
    has_rows: bool,
    has_had_buffers: bool,
    presence: Presence,
    cache_due: Option<Instant>,
}

impl Pass {
    pub(super) fn add(&mut self, later: &Self) {
        self.blocks.clone_from(&later.blocks);
        self.notices.extend_from_slice(&later.notices);
        self.remarks.extend_from_slice(&later.remarks);
    }
}

impl Live {
    pub fn open(root: &Path, options: &Options, wake: Wake) -> Self {
        Self {
            engine: Engine::open(root, options, wake.clone()),
            coverage: None,
            wake,
            allows_modules: false,
            is_dirty: true,
            is_requested: false,
            due: None,
            plan: None,
            has_rows: false,
            has_had_buffers: false,
            presence: Presence::default(),
            cache_due: None,
        }
    }

    pub fn request_pass(&mut self) {
        (self.is_dirty, self.is_requested) = (true, true);
    }

    pub fn is_pass_requested(&self) -> bool {
        self.is_requested
    }

    pub fn allow_modules(&mut self, is_allowed: bool) {
        if std::mem::replace(&mut self.allows_modules, is_allowed) != is_allowed {
            self.hide_buffers();
            self.choose_mode();
        }
    }

    /// Reads `paths` again, or everything, without waiting for the watcher to report a change.
    pub fn catch_up(&mut self, paths: Option<&BTreeSet<PathBuf>>) {
        self.hide_buffers();
        let reported = paths.is_none().then(|| self.refresh_reported()).flatten();
        if reported.unwrap_or_else(|| self.refresh(paths)) {
            self.request_pass();
        } else if paths.is_none() && self.engine.runner.failure().is_some() {
            // Bun may have been installed since.
            self.choose_mode();
        }
    }

    /// Starts to watch what has been read, so that the next question need not look at every file.
    pub fn prepare(&mut self) {
        if crate::watch::can_vouch_for(self.engine.db.top()) {
            self.watcher();
            if self.cover() {
                self.request_pass();
            }
        }
    }

    /// True if no module is running. It never waits.
    pub fn try_to_settle(&mut self) -> Result<bool, String> {
        self.hide_buffers();
        let (is_settled, has_news) = self.engine.try_to_settle()?;
        if has_news {
            self.request_pass();
        }
        Ok(is_settled)
    }

    /// Ends the watches and the workers, and keeps what is known.
    pub fn rest(&mut self) {
        self.hide_buffers();
        self.engine.stop_modules();
        self.engine.save_cache();
        (self.coverage, self.presence) = Default::default();
    }

    /// Lays unsaved text over the disk, until modules run or the disk is read again.
    pub fn show_buffers(&mut self, buffers: &Buffers) {
        if buffers.is_empty() && !self.is_dirty && self.engine.runner.is_idle() {
            return self.hide_buffers();
        }
        self.has_had_buffers |= !buffers.is_empty();
        let plan = self.plan.clone().unwrap_or_else(|| self.plan_ahead());
        self.lay_over(buffers, Some(plan));
    }

    pub fn deadline(&self) -> Option<Instant> {
        let watcher = &self.coverage.as_ref()?.watcher;
        let own = if self.is_requested { Some(Instant::now()) } else { self.due };
        let own = own.filter(|_| !watcher.is_in_burst());
        [watcher.deadline(), own, self.cache_due, self.presence.deadline()]
            .into_iter()
            .flatten()
            .min()
    }

    /// Takes in what has happened. `None` if it is too early for a pass, or there is no need. It
    /// never waits for Bun.
    pub fn advance(&mut self) -> Option<Pass> {
        self.is_requested = false;
        let has_moved = self.presence.has_come_or_gone(self.engine.db.root());
        let changes = self.watcher().take();
        let has_late_history =
            self.engine.overlay.history.progress() != self.engine.history_progress();
        let is_cache_due = self.cache_due.take_if(|due| *due <= Instant::now()).is_some();
        let is_at_rest = !(self.is_dirty || has_moved || has_late_history || is_cache_due)
            && changes.is_none()
            && self.engine.runner.is_idle();
        // An editor's unsaved text stays on, so that a keystroke costs only what it changed.
        if is_at_rest && !self.cover() {
            return None;
        }
        self.hide_buffers();
        if has_moved {
            self.watcher().uncover_all();
            self.refresh(None);
        }
        self.is_dirty |= is_at_rest || has_moved;
        self.is_dirty |= match changes {
            // A target, or what was saved beneath a buffer, may have been read since it changed.
            Some(Changes::Paths(paths)) => {
                let is_target = |output: &Output| paths.contains(&output.path);
                self.refresh(Some(&paths))
                    || self.has_had_buffers
                    || self.plan.iter().any(|plan| plan.outputs.iter().any(is_target))
            }
            Some(Changes::Unknown) => self.refresh(None) || self.has_had_buffers,
            None => false,
        };
        self.is_dirty |= self.engine.take_in_history();
        if is_cache_due && !self.is_dirty {
            self.engine.save_cache();
        }
        if self.watcher().is_in_burst() {
            return None;
        }
        let mut pass: Option<Pass> = None;
        loop {
            if self.is_ready() {
                self.conclude(pass.get_or_insert_default());
            }
            if !self.cover() {
                return pass;
            }
            self.is_dirty = true;
        }
    }

    pub fn hide_buffers(&mut self) {
        self.lay_over(&Buffers::new(), None);
    }

    fn watcher(&mut self) -> &mut Watcher {
        let new = || Coverage::new(Watcher::new(self.wake.clone()), &self.engine.db);
        &mut self.coverage.get_or_insert_with(new).watcher
    }

    fn refresh(&mut self, paths: Option<&BTreeSet<PathBuf>>) -> bool {
        self.coverage.iter_mut().for_each(|it| it.note_changes(paths));
        let has_changed = self.engine.refresh(paths);
        if has_changed {
            self.choose_mode();
        }
        has_changed
    }

    fn choose_mode(&mut self) {
        if self.engine.allow_modules(self.allows_modules) {
            self.request_pass();
        }
    }

    /// Gives an editor rows and links before the first pass, which may wait for modules.
    fn plan_ahead(&mut self) -> Arc<Plan> {
        self.hide_buffers();
        self.engine.run_modules();
        let db = &mut self.engine.db;
        let mode = db.mode().clone();
        // An app whose config is still running has no plan, but its source alone gives one.
        if !db.wanted().is_empty() {
            db.set_mode(Mode::Static);
        }
        let plan = Arc::new(db.plan().clone());
        db.set_mode(mode);
        self.plan.insert(plan).clone()
    }

    fn lay_over(&mut self, buffers: &Buffers, saved_plan: Option<Arc<Plan>>) {
        let Engine { db, overlay, .. } = &mut self.engine;
        db.set_saved_plan(saved_plan);
        if !overlay.holds(buffers) {
            db.refresh(&overlay.replace(buffers));
        }
    }

    fn is_ready(&mut self) -> bool {
        let now = Instant::now();
        self.is_dirty |= self.engine.run_modules() | self.due.take_if(|due| *due <= now).is_some();
        if !self.is_dirty {
            return false;
        }
        let grace = if self.has_rows { GRACE } else { FIRST_GRACE };
        let patience = self.engine.runner.last_progress() + grace;
        self.due = Some(patience).filter(|at| *at > now && !self.engine.runner.is_idle());
        if self.due.is_none() {
            self.engine.run_hooks();
        }
        let Engine { runner, db, .. } = &mut self.engine;
        runner.remember_sources(db);
        self.due.is_none() && !runner.is_running_hooks()
    }

    fn conclude(&mut self, pass: &mut Pass) {
        self.is_dirty = false;
        self.has_rows = self.engine.db.runs_modules();
        let notices = Vec::from_iter(self.watcher().take_notice());
        let Engine { runner, db, .. } = &mut self.engine;
        db.plan_beside_claims();
        self.plan = Some(Arc::new(db.plan().clone()));
        // Findings read files too, and those must be watched.
        db.report();
        let remarks = self.presence.news(db);
        notices.iter().chain(&remarks).for_each(|it| log::record(Kind::Notice, db.root(), it));
        pass.add(&Pass { blocks: Blocks::of(db), notices, remarks });
        db.environments().into_iter().for_each(|environment| runner.keep_warm(environment));
        self.cache_due = self.engine.has_news_for_cache().then(|| Instant::now() + CACHE_DELAY);
    }

    /// Watches each folder that was looked in. True if one changed before its watch began.
    fn cover(&mut self) -> bool {
        let added = self.coverage.as_mut().map(|it| it.extend(&self.engine.db)).unwrap_or_default();
        !added.is_empty() && {
            self.hide_buffers();
            let has_changed = self.engine.refresh(Some(&added));
            has_changed.then(|| self.choose_mode());
            has_changed
        }
    }

    /// Reads again what the watches have reported, and what they leave out. `None` if they cannot
    /// vouch for the rest.
    fn refresh_reported(&mut self) -> Option<bool> {
        let has_missed = self.cover();
        self.is_dirty |= has_missed;
        let coverage = self.coverage.as_mut()?;
        let mut paths = coverage.exact_changes(&self.engine.db)?;
        let has_unwatched = self.engine.refresh_inputs(&coverage.unwatched);
        paths.extend(self.engine.overlay.unwatchable.lock().iter().cloned());
        has_unwatched.then(|| self.choose_mode());
        Some(self.refresh(Some(&paths)) | has_missed | has_unwatched)
    }
}
