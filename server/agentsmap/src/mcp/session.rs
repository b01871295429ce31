//! Asks the daemon, or else an engine of its own. Either reads the disk again for each call. A watcher's
//! event could arrive after the call that needed it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use agentsmap_analysis::Database;
use agentsmap_engine::daemon::{self, Link, Request, Start};
use agentsmap_engine::workspace::{self, trust};
use agentsmap_engine::{Engine, Options};
use anyhow::Result;
use rmcp::model::JsonObject;

use super::reply::Reply;
use super::tools::{self, Call, Entry};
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
    may_run_modules: bool,
    is_ending: Arc<AtomicBool>,
    engine: Option<Engine>,
    /// The root of the daemon that this keeps running, and the connection that does so.
    stay: Option<(PathBuf, Link)>,
}

impl Session {
    pub fn new(may_run_modules: bool, is_ending: Arc<AtomicBool>) -> Self {
        Self { may_run_modules, is_ending, engine: None, stay: None }
    }

    pub fn run(mut self, tasks: &Tasks<Self>) {
        while tasks.run(&mut self, None) {}
        self.engine.inspect(Engine::save_cache);
    }

    /// Answers from the project as it is now.
    pub fn call(&mut self, folder: &Path, tool: &Entry, arguments: JsonObject) -> Result<Reply> {
        let question = (tool.prepare)(arguments.clone())?;
        let root = workspace::find_root(folder)?;
        let request = Request::Tool {
            name: tool.name.to_owned(),
            arguments: serde_json::to_string(&arguments)?,
        };
        match self.ask_daemon(&root, request) {
            Some(reply) => reply.map_err(anyhow::Error::msg),
            None => self.answer(root, question),
        }
    }

    /// Once a daemon has failed, the session keeps to its own engine.
    fn ask_daemon(&mut self, root: &Path, request: Request) -> Option<Result<Reply, String>> {
        if !self.may_run_modules
            || !trust::is_trusted(root)
            || self.engine.as_ref().is_some_and(Engine::runs_modules)
        {
            return None;
        }
        if self.stay.as_ref().is_none_or(|(stays_at, _)| stays_at != root) {
            self.stay = Some((root.to_path_buf(), daemon::connect(root, Request::Stay)?));
        }
        let reply = daemon::ask(root, request, Start::Never, Some(Instant::now() + PATIENCE)).ok();
        match reply {
            Some(_) => self.engine = None,
            None => self.stay = None,
        }
        reply
    }

    fn answer(&mut self, root: PathBuf, question: Call) -> Result<Reply> {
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
                Ok(true) if engine.runs_modules() => return broken_config(engine.db()),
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

/// Answers a client's call in the daemon, whose engine is settled.
pub fn serve_call(name: &str, arguments: &str, engine: &Engine) -> Option<Result<Reply, String>> {
    let tool = tools::ALL.iter().find(|tool| tool.name == name)?;
    let reply = (tool.prepare)(serde_json::from_str(arguments).ok()?).ok()?(engine.db());
    Some(reply.map(|it| it.with_notes(broken_config(engine.db()))).map_err(|it| format!("{it:#}")))
}

fn broken_config(db: &Database) -> Option<String> {
    (db.plan().is_blocked || !db.plan().held.is_empty()).then(|| BROKEN_CONFIG.to_owned())
}
