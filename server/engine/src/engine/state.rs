//! The engine itself: it opens a project, and has its modules run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use agentsmap_analysis::{Database, Inputs, Mode};
use agentsmap_evaluator::Bun;
use agentsmap_protocol::Overrides;
use tracing::info_span;

use super::buffers::Overlay;
use super::runner::{Runner, Wake};
use super::snapshot::Snapshot;
use crate::cache::Cache;
use crate::workspace;

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub runs_modules: bool,
    pub skips_cache: bool,
    /// A live engine never waits for git's history, and reports what it says a little later.
    pub defers_history: bool,
    /// For a client that cannot wait: a module gets at most this long, and one that has timed out
    /// before is not run again until it changes.
    pub module_time: Option<Duration>,
    pub overrides: Overrides,
}

pub(super) struct Engine {
    pub db: Database,
    pub overlay: Arc<Overlay>,
    pub runner: Runner,
    has_prefetched: bool,
    /// How many of history's late answers the database has seen.
    history_progress: u64,
    is_plain: bool,
}

impl Options {
    /// Whether a later run with the default options can reuse this one's verdict.
    pub(crate) fn is_plain(&self) -> bool {
        !self.skips_cache && !self.defers_history && self.overrides == Overrides::default()
    }
}

impl Engine {
    /// `root` is a real, absolute path. Nothing runs yet.
    pub fn open(root: &Path, options: &Options, wake: Wake) -> Self {
        let cache = (!options.skips_cache).then(|| {
            info_span!("load_cache").in_scope(|| Cache::open(&workspace::outermost(root)))
        });
        let overlay = Arc::new(Overlay::new(cache, options.module_time.is_some()));
        if options.defers_history {
            overlay.history.defer(wake.clone());
        }
        let mut db = Database::new(root, Mode::Static, overlay.clone());
        db.set_overrides(options.overrides.clone());
        info_span!("find_apps").in_scope(|| db.has_apps());
        Self {
            db,
            overlay,
            runner: Runner::new(wake, options.module_time),
            has_prefetched: false,
            history_progress: 0,
            is_plain: options.is_plain(),
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot { db: self.db.clone(), host: self.overlay.clone(), is_plain: self.is_plain }
    }

    /// Ends Bun, and keeps the results that have come.
    pub fn stop_modules(&mut self) {
        self.collect_replies();
        self.runner.stop();
    }

    pub fn save_cache(&self) {
        if let Some(cache) = &self.overlay.cache {
            let _span = info_span!("save_cache").entered();
            cache.save(self.db.evaluations());
        }
    }

    pub fn has_news_for_cache(&self) -> bool {
        self.overlay.cache.as_ref().is_some_and(Cache::has_news)
    }

    /// Also looks for Bun again, which may have been installed or upgraded. True if the mode changes.
    pub fn allow_modules(&mut self, is_allowed: bool) -> bool {
        // A project without modules keeps one mode, so that all clients share its answers.
        let runs = is_allowed && self.db.has_modules();
        let mode = if runs { self.runner.start(&self.db) } else { self.runner.stop() };
        let has_changed = *self.db.mode() != mode;
        self.db.set_mode(mode);
        has_changed
    }

    /// Sends out the modules and hooks that must run. Returns whether all have answered, and whether
    /// any has just now. It never waits.
    pub fn try_to_settle(&mut self) -> Result<(bool, bool), String> {
        let mut has_news = self.take_in_history();
        if self.runner.has_enough_replies() {
            has_news |= self.run_modules();
            if self.runner.is_idle() {
                self.run_hooks();
            }
        }
        if let Some(cause) = self.runner.failure() {
            return Err(cause.to_owned());
        } else if !self.runner.is_idle() {
            // All that needs no module is worked out while they run.
            self.db.model_apps();
            self.runner.remember_sources(&self.db);
        }
        Ok((self.runner.is_idle(), has_news))
    }

    /// The number of history's late answers that the database has seen.
    pub fn history_progress(&self) -> u64 {
        self.history_progress
    }

    /// True if answers have come from history since the last call.
    pub fn take_in_history(&mut self) -> bool {
        let progress = self.overlay.history.progress();
        let has_come = std::mem::replace(&mut self.history_progress, progress) != progress;
        if has_come {
            self.refresh(Some(&BTreeSet::new()));
        }
        has_come
    }

    /// Whether a client that would use the Bun with this identity gets the same results here.
    pub fn has_runtime(&self, runtime: &str) -> bool {
        !self.db.has_modules() || Bun::identity_in(self.db.root()) == runtime
    }

    /// Reads `paths` again, or everything. True if anything differs.
    pub fn refresh(&mut self, paths: Option<&BTreeSet<PathBuf>>) -> bool {
        let _span = info_span!("refresh", paths = paths.map(BTreeSet::len)).entered();
        let has_changed = match paths {
            Some(paths) => self.db.refresh(paths),
            None => self.db.refresh_all(),
        };
        if has_changed {
            self.runner.reconsider(&self.db);
            self.has_prefetched &= paths.is_some_and(|paths| paths.len() < 16);
        }
        has_changed
    }

    pub fn refresh_inputs(&mut self, inputs: &Inputs) -> bool {
        let has_changed = self.db.refresh_inputs(inputs);
        if has_changed {
            self.runner.reconsider(&self.db);
        }
        has_changed
    }

    /// Takes in the replies so far, and sends out what has no fresh result. True if one came.
    pub fn run_modules(&mut self) -> bool {
        let has_replies = self.collect_replies();
        self.runner.dispatch(self.db.wanted());
        // Bun starts first, so that it works while we parse.
        if !std::mem::replace(&mut self.has_prefetched, true) {
            self.db.prefetch(crate::process::threads());
        }
        has_replies
    }

    pub fn run_hooks(&mut self) {
        if self.db.runs_modules() {
            self.runner.dispatch(&self.db.plan().transforms);
        }
    }

    fn collect_replies(&mut self) -> bool {
        let has_replies = self.runner.collect(&mut self.db);
        if let Some(cache) = self.overlay.cache.as_ref().filter(|_| has_replies) {
            cache.note_results();
        }
        has_replies
    }
}
