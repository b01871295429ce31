//! The engine itself: it opens a project, has its modules run, and writes its blocks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use agentsmap_analysis::{Database, Mode, Output};
use agentsmap_evaluator::Bun;
use agentsmap_protocol::{Change, Overrides, RelativePath};
use anyhow::{Result, bail};
use similar::TextDiff;
use tracing::info_span;

use super::drafts::Overlay;
use super::runner::{Runner, Wake};
use crate::cache::Cache;
use crate::workspace;
use crate::workspace::log::{self, Kind};
use crate::writer::{self, Failure};

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub runs_modules: bool,
    pub skips_cache: bool,
    /// A live engine never waits for git's history, and reports what it says a little later.
    pub defers_history: bool,
    pub overrides: Overrides,
}

pub struct Engine {
    pub(super) db: Database,
    pub(super) overlay: Arc<Overlay>,
    pub(super) runner: Runner,
    has_prefetched: bool,
    /// How many of history's late answers the database has seen.
    history_progress: u64,
    /// The engine uses the cache and no overrides, so a later run can reuse its verdict.
    pub(super) is_plain: bool,
}

#[derive(Debug, Default)]
pub struct Writes {
    pub written: Vec<RelativePath>,
    pub unchanged: Vec<RelativePath>,
    pub failed: Vec<(RelativePath, Failure)>,
}

impl Options {
    pub(super) fn is_plain(&self) -> bool {
        !self.skips_cache && !self.defers_history && self.overrides == Overrides::default()
    }
}

impl Engine {
    /// `root` is a real, absolute path. Nothing runs yet.
    pub fn open(root: &Path, options: &Options, wake: Wake) -> Self {
        let overlay = Arc::new(Overlay::new((!options.skips_cache).then(|| {
            info_span!("load_cache").in_scope(|| Cache::open(&workspace::outermost(root)))
        })));
        let mut db = Database::new(root, Mode::Static, overlay.clone());
        db.set_overrides(options.overrides.clone());
        let mut engine = Self {
            db,
            overlay,
            runner: Runner::new(wake),
            has_prefetched: false,
            history_progress: 0,
            is_plain: options.is_plain(),
        };
        info_span!("find_apps").in_scope(|| engine.db.has_apps());
        engine.allow_modules(options.runs_modules);
        engine
    }

    /// Opens a project, and waits for all of its modules. For a command that then ends: the engine
    /// is never freed, which would take longer than the work.
    pub fn settled(root: &Path, options: &Options) -> Result<&'static mut Self> {
        let engine = Box::leak(Box::new(Self::open(root, options, Arc::new(|| {}))));
        let outcome = engine.settle(None);
        engine.runner.stop();
        engine.db.plan();
        engine.save_cache();
        outcome.map(|_| engine)
    }

    /// Ends Bun, and keeps the results that have come.
    pub fn stop_modules(&mut self) {
        if self.runner.collect(&mut self.db)
            && let Some(cache) = &self.overlay.cache
        {
            cache.note_news();
        }
        self.runner.stop();
        self.db.plan();
    }

    pub fn save_cache(&self) {
        if let Some(cache) = &self.overlay.cache {
            let _span = info_span!("save_cache").entered();
            cache.save(self.db.evaluations());
        }
    }

    pub(super) fn has_news_for_cache(&self) -> bool {
        self.overlay.cache.as_ref().is_some_and(Cache::has_news)
    }

    pub fn db(&self) -> &Database {
        &self.db
    }

    pub fn runs_modules(&self) -> bool {
        *self.db.mode() != Mode::Static
    }

    /// No module is running.
    pub fn is_idle(&self) -> bool {
        self.runner.is_idle()
    }

    /// Why modules cannot run, with the fix.
    pub fn failure(&self) -> Option<&str> {
        self.runner.failure()
    }

    /// Also looks for Bun again, which may have been installed or upgraded.
    pub fn allow_modules(&mut self, is_allowed: bool) {
        let mode = if is_allowed { self.runner.start(&self.db) } else { self.runner.stop() };
        self.db.set_mode(mode);
    }

    /// Waits until every module and hook has run. False if `deadline` comes first.
    pub fn settle(&mut self, deadline: Option<Instant>) -> Result<bool> {
        loop {
            self.run_modules();
            if self.runner.is_idle() {
                self.run_hooks();
            }
            if let Some(cause) = self.runner.failure() {
                bail!("{cause}");
            } else if self.runner.is_idle() {
                return Ok(true);
            }
            // All that needs no module is worked out while they run.
            self.db.model_apps();
            let _span = info_span!("evaluate").entered();
            if !self.runner.wait(deadline) {
                self.runner.remember_sources(&self.db);
                return Ok(false);
            }
        }
    }

    /// Returns whether all modules and history have answered, and whether any has just now.
    pub(super) fn try_to_settle(&mut self) -> Result<(bool, bool)> {
        let mut has_news = self.run_modules();
        if self.runner.is_idle() {
            self.run_hooks();
        }
        if let Some(cause) = self.runner.failure() {
            bail!("{cause}");
        }
        while self.runner.is_idle() {
            self.db.report();
            let is_busy = self.overlay.history.is_busy();
            if !self.take_in_history() {
                return Ok((!is_busy, has_news));
            }
            has_news = true;
        }
        self.runner.remember_sources(&self.db);
        Ok((false, has_news))
    }

    /// True if answers have come from history since the last call.
    pub(super) fn take_in_history(&mut self) -> bool {
        let progress = self.overlay.history.progress();
        let has_come = std::mem::replace(&mut self.history_progress, progress) != progress;
        if has_come {
            self.refresh(Some(&BTreeSet::new()));
        }
        has_come
    }

    /// Whether a new engine, with the Bun that has this identity, would give the same results. A module
    /// that failed here might not fail there.
    pub fn stands_in_for(&self, runtime: &str) -> bool {
        self.has_runtime(runtime) && self.db.is_repeatable()
    }

    pub fn has_runtime(&self, runtime: &str) -> bool {
        !self.db.has_modules() || Bun::identity_in(self.db.root()) == runtime
    }

    /// Writes each output that `may_write` accepts, waiting `patience` for other writers.
    pub fn write(
        &mut self,
        patience: Duration,
        mut may_write: impl FnMut(&Output) -> bool,
    ) -> Writes {
        self.write_with(|_, output| {
            let write = || writer::Block::of(output).write(None, patience, |_| true);
            may_write(output).then(|| write().map(|written| written.has_changed))
        })
    }

    /// Calls `write` for each output. It returns whether the file changed, or `None` to skip it.
    pub(super) fn write_with(
        &mut self,
        mut write: impl FnMut(&Database, &Output) -> Option<Result<bool, Failure>>,
    ) -> Writes {
        let _span = info_span!("write").entered();
        let mut writes = Writes::default();
        let mut paths = BTreeSet::new();
        for output in &self.db.plan().outputs {
            let Some(outcome) = write(&self.db, output) else { continue };
            match outcome {
                Ok(true) => writes.written.push(output.file.clone()),
                Ok(false) => writes.unchanged.push(output.file.clone()),
                Err(Failure::Damaged) => {}
                Err(failure) => writes.failed.push((output.file.clone(), failure)),
            }
            paths.insert(output.path.clone());
        }
        for file in &writes.written {
            log::record(Kind::Write, self.db.root(), format_args!("wrote {file}"));
        }
        self.db.refresh(&paths);
        writes
    }

    /// What [`Self::write`] would change.
    pub fn changes(&self) -> Vec<Change> {
        let change = |output: &Output| {
            let (old, new) = self.db.before_and_after(output)?;
            let (from, to) = (format!("a/{}", output.file), format!("b/{}", output.file));
            let diff =
                TextDiff::from_lines(old, &new).unified_diff().header(&from, &to).to_string();
            Some(Change { file: output.file.clone(), diff })
        };
        self.db.plan().outputs.iter().filter_map(change).collect()
    }

    /// Reads `paths` again, or everything. True if anything differs.
    pub fn refresh(&mut self, paths: Option<&BTreeSet<PathBuf>>) -> bool {
        let _span = info_span!("refresh", paths = paths.map(BTreeSet::len)).entered();
        let has_changed = match paths {
            Some(paths) => self.db.refresh(paths),
            None => self.db.refresh_all(),
        };
        if has_changed {
            self.allow_modules(self.runs_modules());
            self.runner.reconsider(&self.db);
            self.has_prefetched &= paths.is_some_and(|paths| paths.len() < 16);
        }
        has_changed
    }

    /// Takes in the replies so far, and sends out what has no fresh result. True if one came.
    pub(super) fn run_modules(&mut self) -> bool {
        let has_replies = self.runner.collect(&mut self.db);
        if let Some(cache) = self.overlay.cache.as_ref().filter(|_| has_replies) {
            cache.note_news();
        }
        self.runner.dispatch(self.db.wanted());
        // Bun starts first, so that it works while we parse.
        if !std::mem::replace(&mut self.has_prefetched, true) {
            self.db.prefetch(crate::process::threads());
            if self.runner.is_idle() && self.db.has_apps() {
                self.db.model_apps_beside_claims();
            }
        }
        has_replies
    }

    pub(super) fn run_hooks(&mut self) {
        self.db.model_apps();
        let plan = info_span!("render").in_scope(|| self.db.plan());
        self.runner.dispatch(&plan.hooks);
    }
}
