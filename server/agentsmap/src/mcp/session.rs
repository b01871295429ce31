//! Puts each call to the project's workspace, which reads the disk again for it. A watcher's event
//! could arrive after the call that needed it.

use std::path::Path;
use std::time::Duration;

use agentsmap_engine::workspace::{self, trust::Trust};
use agentsmap_engine::{
    Answerer, Buffers, Client, Interrupt, Options, Question, Snapshot, Terms, Unanswered, Workspace,
};
use anyhow::Result;
use rmcp::model::JsonObject;
use serde::{Deserialize, Serialize};

use super::reply::Reply;
use super::tools::{self, Entry};
use crate::queue::Tasks;

pub const QUESTIONS: &[Answerer] = &[Answerer::of::<ToolCall>()];

/// How long a call waits for modules: longer than their default timeout, and shorter than a host's.
const PATIENCE: Duration = Duration::from_secs(10);

const UNTRUSTED: &str = "This project is not trusted, so its code was not run and some facts may \
    be missing. The user can allow it with `agentsmap trust`.";
const SWITCHED_OFF: &str = "With --no-eval no code is run, so some facts may be missing.";
const PENDING: &str = "Some modules are still running, so their facts may be old or missing.";
const BROKEN_CONFIG: &str = "The config, the settings or a source failed to load, so some facts may be missing. See list_findings.";

pub struct Session {
    may_run_modules: bool,
    /// It is raised when the server ends.
    ending: Interrupt,
    /// The workspace, with the trust that it was opened under.
    open: Option<(Workspace, Trust)>,
}

#[derive(Serialize, Deserialize)]
struct ToolCall {
    name: String,
    arguments: JsonObject,
}

#[derive(Serialize, Deserialize)]
struct Outcome {
    reply: Result<Reply, String>,
    /// Running modules would add nothing.
    is_exact: bool,
    has_broken_input: bool,
}

impl Question for ToolCall {
    type Answer = Outcome;

    fn answer(&self, db: &Snapshot) -> Outcome {
        let tool = tools::ALL.iter().find(|tool| tool.name == self.name);
        let reply = tool.map(|tool| (tool.prepare)(self.arguments.clone())?(db));
        Outcome {
            reply: reply.unwrap_or(Ok(Reply::default())).map_err(|error| format!("{error:#}")),
            is_exact: db.runs_modules() || db.is_exact(),
            has_broken_input: db.plan().is_blocked || !db.plan().held.is_empty(),
        }
    }
}

impl Session {
    pub fn new(may_run_modules: bool, ending: Interrupt) -> Self {
        Self { may_run_modules, ending, open: None }
    }

    pub fn run(mut self, tasks: &Tasks<Self>) {
        while tasks.run(&mut self, None) {}
    }

    /// Answers from the project as it is now.
    pub fn call(&mut self, folder: &Path, tool: &Entry, arguments: JsonObject) -> Result<Reply> {
        // Wrong arguments are refused before any work is done for them.
        drop((tool.prepare)(arguments.clone())?);
        let question = ToolCall { name: tool.name.to_owned(), arguments };
        let root = workspace::find_root(folder)?;
        let trust = if self.may_run_modules { Trust::of(&root) } else { Trust::default() };
        // The workspace is taken out of `self`, so that after a panic the next call opens a new one.
        let kept = self.open.take().filter(|(it, then)| it.root() == root && *then == trust);
        let mut workspace = kept.map(|(workspace, _)| workspace).unwrap_or_else(|| {
            let options = Options { runs_modules: trust.runs, ..Options::default() };
            Workspace::open(&root, &options, (!trust.is_none()).then_some(Client::Lasting))
        });
        let terms = Terms { patience: Some(PATIENCE), ..Terms::default() };
        let unrun = if self.may_run_modules { UNTRUSTED } else { SWITCHED_OFF };
        let (outcome, unrun, pending) = match workspace.ask_on(&question, &terms, &self.ending) {
            Ok(outcome) => (outcome, unrun.to_owned(), None),
            Err(Unanswered::Failed(cause)) => (
                Workspace::open(&root, &Options::default(), None).ask(&question)?,
                format!("Only the source was read, so some facts may be missing. {cause}."),
                None,
            ),
            Err(_) => {
                let terms = Terms::followed(Buffers::new());
                (
                    workspace.ask_on(&question, &terms, &self.ending)?,
                    unrun.to_owned(),
                    Some(PENDING),
                )
            }
        };
        self.open = Some((workspace, trust));
        let reply = outcome.reply.map_err(anyhow::Error::msg)?;
        let caveat = match pending {
            None if !outcome.is_exact => (!reply.is_plain_from_source).then_some(&*unrun),
            None => outcome.has_broken_input.then_some(BROKEN_CONFIG),
            pending => pending,
        };
        Ok(reply.with_notes(caveat))
    }
}
