//! An engine that follows the disk. Its front calls [`Live::advance`] when woken, and at the deadline.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use agentsmap_analysis::{Database, Mode, Output, Plan, is_installed};
use anyhow::Result;

use super::presence::Presence;
use super::upkeep::{Pass, RIVAL, Upkeep};
use super::{Drafts, Engine, Options, Wake};
use crate::git::Repository;
use crate::watch::{Changes, Watcher};
use crate::workspace::log::{self, Kind};

/// How long the modules may go without a reply before other changes are written without them.
const GRACE: Duration = Duration::from_millis(500);
/// The grace period at the start is longer, because no earlier rows can stand in for slow modules.
const FIRST_GRACE: Duration = Duration::from_secs(10);
/// The cache is saved once the saves pause.
const CACHE_DELAY: Duration = Duration::from_secs(2);

pub struct Live {
    engine: Engine,
    wake: Wake,
    watcher: Watcher,
    /// Something changed since the last pass.
    is_dirty: bool,
    /// The front has changed something since the last [`Self::advance`].
    is_requested: bool,
    /// When to make a pass although modules are still running, or to write again.
    due: Option<Instant>,
    /// The plan of the last pass.
    plan: Arc<Plan>,
    /// A pass has had the modules' results.
    has_rows: bool,
    has_had_drafts: bool,
    upkeep: Upkeep,
    presence: Presence,
    cache_due: Option<Instant>,
}

impl Live {
    pub fn open(root: &Path, options: &Options, wake: Wake) -> Self {
        let engine = Engine::open(root, options, wake.clone());
        if options.defers_history {
            engine.overlay.history.defer(wake.clone());
        }
        Self {
            engine,
            watcher: Watcher::new(wake.clone()),
            wake,
            is_dirty: true,
            is_requested: false,
            due: None,
            plan: Arc::default(),
            has_rows: false,
            has_had_drafts: false,
            upkeep: Upkeep::default(),
            presence: Presence::default(),
            cache_due: None,
        }
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// For an answer that may write the blocks, or save the cache.
    pub fn settled_engine(&mut self) -> &mut Engine {
        &mut self.engine
    }

    /// Changes the engine from outside, which causes a pass.
    pub fn engine_mut(&mut self) -> &mut Engine {
        self.hide_drafts();
        self.request_pass();
        &mut self.engine
    }

    pub fn request_pass(&mut self) {
        (self.is_dirty, self.is_requested) = (true, true);
    }

    /// For a watcher that the user did not start: a block that git left stale stays so until they
    /// edit the app.
    pub fn wait_for_an_edit(&mut self) {
        self.upkeep.wait_for_an_edit();
    }

    /// For a watcher that the user has just started: a stale block is brought up to date.
    pub fn start_afresh(&mut self) {
        self.upkeep.start_afresh();
        self.request_pass();
    }

    /// Gives an editor rows and links before the first pass, which may wait for modules.
    pub fn plan_ahead(&mut self) {
        if !self.has_rows {
            self.hide_drafts();
            self.engine.run_modules();
            let db = &mut self.engine.db;
            let mode = db.mode().clone();
            // An app whose config is still running has no plan, but its source alone gives one.
            if !db.wanted().is_empty() {
                db.set_mode(Mode::Static);
            }
            self.plan = Arc::new(db.plan().clone());
            db.set_mode(mode);
        }
    }

    /// Reads what has changed on the disk, without waiting for the watcher to report it.
    pub fn catch_up(&mut self) {
        self.hide_drafts();
        if self.engine.refresh(None) {
            self.request_pass();
        } else if self.engine.failure().is_some() {
            self.engine.allow_modules(self.engine.runs_modules());
        }
    }

    /// True if no module is running and history has answered. It never waits for either.
    pub(super) fn try_to_settle(&mut self) -> Result<bool> {
        self.hide_drafts();
        let (is_settled, has_news) = self.engine.try_to_settle()?;
        if has_news {
            self.request_pass();
        }
        Ok(is_settled)
    }

    pub(super) fn is_due(&self) -> bool {
        self.is_requested
    }

    /// Ends the watches and the workers, and keeps what is known.
    pub(super) fn rest(&mut self) {
        self.hide_drafts();
        self.engine.save_cache();
        self.engine.runner.stop();
        self.watcher = Watcher::new(self.wake.clone());
        (self.upkeep, self.presence) = Default::default();
    }

    /// The user has asked for a write, so the next one does not wait for git or for an edit.
    pub fn command_write(&mut self) {
        self.upkeep.is_commanded = true;
        self.request_pass();
    }

    /// Returns the database with unsaved text laid over the disk. Running modules or writing
    /// removes that text first.
    pub fn with_drafts(&mut self, drafts: &Drafts) -> &Database {
        self.has_had_drafts |= !drafts.is_empty();
        self.lay_over(drafts, Some(self.plan.clone()));
        &self.engine.db
    }

    /// Why the last pass could not write, with the fix.
    pub fn trouble(&self) -> Option<&str> {
        self.upkeep.trouble()
    }

    pub fn deadline(&self) -> Option<Instant> {
        let own = if self.is_requested { Some(Instant::now()) } else { self.due };
        let own = own.filter(|_| !self.watcher.is_in_burst());
        [self.watcher.deadline(), own, self.cache_due, self.presence.deadline()]
            .into_iter()
            .flatten()
            .min()
    }

    /// Takes in what has happened, and writes what `may_write` accepts. `None` if it is too early
    /// or there is no need. It never waits for Bun.
    pub fn advance(&mut self, may_write: impl Fn(&Output) -> bool) -> Option<Pass> {
        self.hide_drafts();
        self.is_requested = false;
        if self.presence.has_come_or_gone(self.engine.db.root()) {
            self.watcher.uncover_all();
            self.engine.refresh(None);
            self.is_dirty = true;
        }
        self.is_dirty |= match self.watcher.take() {
            // A target, or what was saved beneath a draft, may have been read since it changed.
            Some(Changes::Paths(paths)) => {
                let is_target = |output: &Output| paths.contains(&output.path);
                self.engine.refresh(Some(&paths))
                    || self.has_had_drafts
                    || self.plan.outputs.iter().any(is_target)
            }
            Some(Changes::Unknown) => self.engine.refresh(None) || self.has_had_drafts,
            None => false,
        };
        self.is_dirty |= self.engine.take_in_history();
        if self.cache_due.take_if(|due| *due <= Instant::now()).is_some() && !self.is_dirty {
            self.engine.save_cache();
        }
        if self.watcher.is_in_burst() {
            return None;
        }
        let mut pass: Option<Pass> = None;
        loop {
            if self.is_ready() {
                self.write(pass.get_or_insert_default(), &may_write);
                // Findings read files too, and those must be watched.
                self.engine.db.report();
            }
            if !self.cover() {
                return pass;
            }
            self.is_dirty = true;
        }
    }

    pub(super) fn hide_drafts(&mut self) {
        self.lay_over(&Drafts::new(), None);
    }

    fn lay_over(&mut self, drafts: &Drafts, saved_plan: Option<Arc<Plan>>) {
        let Engine { db, overlay, .. } = &mut self.engine;
        db.set_saved_plan(saved_plan);
        db.refresh(&overlay.replace(drafts));
    }

    fn is_ready(&mut self) -> bool {
        let now = Instant::now();
        self.is_dirty |= self.engine.run_modules() | self.due.take_if(|due| *due <= now).is_some();
        if !self.is_dirty {
            return false;
        }
        let grace = if self.has_rows { GRACE } else { FIRST_GRACE };
        let patience = self.engine.runner.last_progress() + grace;
        self.due = Some(patience).filter(|at| *at > now && !self.engine.is_idle());
        if self.due.is_none() {
            self.engine.run_hooks();
        }
        let Engine { runner, db, .. } = &mut self.engine;
        runner.remember_sources(db);
        self.due.is_none() && !runner.is_running_hooks()
    }

    fn write(&mut self, pass: &mut Pass, may_write: &impl Fn(&Output) -> bool) {
        self.is_dirty = false;
        self.has_rows = self.engine.runs_modules();
        self.plan = Arc::new(self.engine.db.plan().clone());
        let (notices, remarks) = (pass.notices.len(), pass.remarks.len());
        self.due = self.upkeep.write(&mut self.engine, may_write, pass);
        self.cache_due = self.engine.has_news_for_cache().then(|| Instant::now() + CACHE_DELAY);
        pass.notices.extend(self.watcher.take_notice());
        pass.remarks.extend(self.presence.news(&self.engine.db));
        for notice in pass.notices[notices..].iter().chain(&pass.remarks[remarks..]) {
            let kind = if notice.starts_with(RIVAL) { Kind::RivalWriter } else { Kind::Notice };
            log::record(kind, self.engine.db.root(), notice);
        }

        let Engine { runner, db, .. } = &mut self.engine;
        db.environments().into_iter().for_each(|environment| runner.keep_warm(environment));
    }

    /// Watches each folder that was looked in. True if one changed before its watch began.
    fn cover(&mut self) -> bool {
        let top = self.engine.db.top();
        let matters = |(folder, is_used): &(PathBuf, bool)| {
            !folder.parent().is_some_and(is_installed)
                && (*is_used || folder == top || !top.starts_with(folder))
        };
        let folders = self.engine.db.folders().into_iter().filter(matters);
        // A commit changes no file of the project, but git adds a line to its log of `HEAD`.
        let repository = self.engine.db.has_asked_history().then(|| Repository::at(top)).flatten();
        let log = repository.and_then(|it| dunce::canonicalize(it.folder.join("logs")).ok());
        let added = self.watcher.cover(top, folders.map(|(folder, _)| folder).chain(log));
        !added.is_empty() && self.engine.refresh(Some(&added))
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.engine.save_cache();
        }
    }
}
