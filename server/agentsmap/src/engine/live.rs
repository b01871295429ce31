//! An engine that follows the disk. Its front calls [`Live::advance`] when woken, and at the deadline.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use agentsmap_analysis::is_installed;
use agentsmap_analysis::manifest::Output;
use agentsmap_protocol::RelativePath;

use super::{Engine, Options, Wake};
use crate::watch::{Changes, Watcher};
use crate::writer::Failure;

/// How long the modules may go without a reply before other changes are written without them.
const GRACE: Duration = Duration::from_millis(500);
const BUSY_RETRY: Duration = Duration::from_millis(100);
const FAILED_RETRY: Duration = Duration::from_secs(5);

pub struct Live {
    engine: Engine,
    watcher: Watcher,
    /// Something changed since the last pass.
    is_dirty: bool,
    /// When to make a pass although modules are still running, or to write again.
    due: Option<Instant>,
    /// What the last pass had to say, so that it is said once.
    notices: Vec<String>,
}

/// One round of bringing the files up to date.
#[derive(Debug, Default)]
pub struct Pass {
    pub written: Vec<RelativePath>,
    /// New trouble that is no finding, with its fix.
    pub notices: Vec<String>,
}

impl Live {
    pub fn open(root: &Path, options: Options, wake: Wake) -> Self {
        let engine = Engine::open(root, options, wake.clone());
        Self { engine, watcher: Watcher::new(wake), is_dirty: true, due: None, notices: Vec::new() }
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Changes the engine from outside, which causes a pass.
    pub fn engine_mut(&mut self) -> &mut Engine {
        self.is_dirty = true;
        &mut self.engine
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.watcher
            .deadline()
            .into_iter()
            .chain(self.due.filter(|_| !self.watcher.is_in_burst()))
            .min()
    }

    /// Takes in what has happened, and writes what `may_write` accepts. `None` if it is too early
    /// or there is no need. It never waits for Bun.
    pub fn advance(&mut self, may_write: impl Fn(&Output) -> bool) -> Option<Pass> {
        self.is_dirty |= match self.watcher.take() {
            Some(Changes::Paths(paths)) => self.engine.refresh(Some(&paths)),
            Some(Changes::Unknown) => self.engine.refresh(None),
            None => false,
        };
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

    fn is_ready(&mut self) -> bool {
        let has_replies = self.engine.run_modules();
        let now = Instant::now();
        self.is_dirty |= has_replies;
        if has_replies && !self.engine.runner.is_running_hooks() {
            self.due = None;
        }
        let is_due = self.due.is_some_and(|due| due <= now);
        if !self.is_dirty && !is_due {
            return false;
        }
        if self.engine.runner.is_idle() || is_due {
            self.engine.run_hooks();
        }
        let Engine { runner, db, .. } = &mut self.engine;
        runner.remember_sources(db);
        if runner.is_idle() || is_due {
            return true;
        }
        self.due.get_or_insert(now + GRACE);
        false
    }

    fn write(&mut self, pass: &mut Pass, may_write: &impl Fn(&Output) -> bool) {
        (self.is_dirty, self.due) = (false, None);
        let mut notices = Vec::from_iter(self.engine.runner.failure().map(str::to_owned));
        // Without Bun, a write would replace what is known with "see source".
        let can_run = notices.is_empty();
        let writes = self.engine.write(Duration::ZERO, |output| can_run && may_write(output));
        for (file, failure) in writes.failed {
            let is_busy = matches!(failure, Failure::Busy);
            self.due = Some(Instant::now() + if is_busy { BUSY_RETRY } else { FAILED_RETRY });
            notices.extend((!is_busy).then(|| format!("cannot write {file}: {failure}")));
        }
        pass.written.extend(writes.written);
        pass.notices
            .extend(notices.iter().filter(|notice| !self.notices.contains(notice)).cloned());
        pass.notices.extend(self.watcher.take_notice());
        self.notices = notices;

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
        let added = self.watcher.cover(folders.map(|(folder, _)| folder));
        !added.is_empty() && self.engine.refresh(Some(&added))
    }
}
