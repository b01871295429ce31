//! Owns the engine, and reads the disk again for each call. It uses no watcher, whose event could
//! arrive after the call that needed it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use agentsmap_analysis::Database;
use agentsmap_engine::workspace::{self, trust};
use agentsmap_engine::{Engine, Options};
use anyhow::Result;

use super::reply::Reply;
use crate::queue::Tasks;

/// How long a call waits for modules: longer than their default timeout, and shorter than a host's.
const PATIENCE: Duration = Duration::from_secs(10);
/// How often a wait for modules looks whether the server is ending.
const GLANCE: Duration = Duration::from_millis(200);

const UNTRUSTED: &str = "This project is not trusted, so its code was not run and some facts may \
    be missing. The user can allow it with `agentsmap trust`.";
const SWITCHED_OFF: &str = "With --no-eval no code is run, so some facts may be missing.";
const PENDING: &str = "Some modules are still running, so their facts may be old or missing.";
const BROKEN_CONFIG: &str = "The config, the settings or a source failed to load, so some facts may be missing. See list_findings.";

pub struct Session {
    folder: PathBuf,
    may_run_modules: bool,
    is_ending: Arc<AtomicBool>,
    engine: Option<Engine>,
}

impl Session {
    pub fn new(folder: PathBuf, may_run_modules: bool, is_ending: Arc<AtomicBool>) -> Self {
        Self { folder, may_run_modules, is_ending, engine: None }
    }

    pub fn run(mut self, tasks: &Tasks<Self>) {
        while tasks.run(&mut self, None) {}
        self.engine.inspect(Engine::save_cache);
    }

    /// Answers from the project as it is now.
    pub fn answer(&mut self, question: impl FnOnce(&Database) -> Result<Reply>) -> Result<Reply> {
        let root = workspace::find_root(&self.folder)?;
        // The engine is taken out of `self`, so that after a panic the next call opens a new one.
        let kept = self.engine.take().filter(|engine| engine.db().root() == root);
        let mut engine =
            kept.unwrap_or_else(|| Engine::open(&root, &Options::default(), Arc::new(|| {})));
        engine.allow_modules(self.may_run_modules && trust::is_trusted(&root));
        engine.refresh(None);
        let caveat = self.settle(&mut engine);
        let reply = question(engine.db());
        let is_open = |reply: &Reply| !reply.is_plain_from_source || engine.runs_modules();
        let reply = reply.map(|reply| {
            let caveat = caveat.filter(|_| is_open(&reply));
            reply.with_notes(caveat)
        });
        self.engine = Some(engine);
        reply
    }

    /// Waits for the modules, and returns a note if some facts are still missing.
    fn settle(&self, engine: &mut Engine) -> Option<String> {
        let deadline = Instant::now() + PATIENCE;
        let cause = loop {
            match engine.settle(Some(Instant::now() + GLANCE)) {
                Ok(true) if engine.runs_modules() => {
                    let plan = engine.db().plan();
                    return (plan.is_blocked || !plan.held.is_empty())
                        .then(|| BROKEN_CONFIG.to_owned());
                }
                Ok(true) if self.may_run_modules => break UNTRUSTED.to_owned(),
                Ok(true) => break SWITCHED_OFF.to_owned(),
                Ok(false) if Instant::now() < deadline && !self.is_ending() => {}
                Ok(false) => return Some(PENDING.to_owned()),
                Err(cause) => {
                    engine.allow_modules(false);
                    break format!(
                        "Only the source was read, so some facts may be missing. {cause}."
                    );
                }
            }
        };
        (!engine.db().is_exact()).then_some(cause)
    }

    fn is_ending(&self) -> bool {
        self.is_ending.load(Ordering::Relaxed)
    }
}
