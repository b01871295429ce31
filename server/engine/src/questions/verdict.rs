//! What `generate` and `check` report, as plain data that can outlast the run.

use std::path::PathBuf;

use agentsmap_analysis::{Database, Located, Mode};
use agentsmap_evaluator::Bun;
use agentsmap_protocol::RelativePath;
use serde::{Deserialize, Serialize};

use crate::cache::receipt;
use crate::engine::{Blocks, Snapshot};
use crate::interface::{Question, Workspace};

#[derive(Serialize, Deserialize)]
pub struct Judge;

#[derive(Serialize, Deserialize)]
pub struct Verdict {
    pub root: PathBuf,
    /// The commit at `HEAD`, if a finding may depend on it.
    pub commit: Option<String>,
    pub has_apps: bool,
    pub has_documents: bool,
    pub blocks: Blocks,
    pub findings: Vec<Located>,
    pub is_blocked: bool,
    /// The folders that keep their last block, because an input is unread.
    pub held: Vec<RelativePath>,
    pub has_refusals: bool,
    /// What could not be checked for want of git's history, with the fix.
    pub history_gap: Option<String>,
}

impl Question for Judge {
    type Answer = Verdict;

    /// It also stores the verdict for [`Verdict::recall`], if a later run would reach the same one.
    fn answer(&self, db: &Snapshot) -> Verdict {
        let verdict = Verdict::of(db);
        if db.is_lasting() {
            let runtime = match db.mode() {
                Mode::Evaluated { runtime } => Runtime::Bun(runtime.clone()),
                Mode::Static if db.has_modules() => Runtime::Forbidden,
                Mode::Static => Runtime::Needless,
            };
            receipt::store(db.root(), &runtime, &db.probes(), &verdict);
        }
        verdict
    }
}

/// What ran a project's modules.
#[derive(Serialize, Deserialize)]
enum Runtime {
    /// The Bun with this identity.
    Bun(String),
    Forbidden,
    Needless,
}

impl Verdict {
    pub fn of(db: &Database) -> Self {
        let (findings, plan) = (db.report().findings.clone(), db.plan());
        Self {
            root: db.root().to_path_buf(),
            commit: db.has_asked_history().then(|| db.head()).flatten().map(|it| it.commit.clone()),
            has_apps: db.has_apps(),
            has_documents: db.has_documents(),
            blocks: Blocks::of(db),
            findings,
            is_blocked: plan.is_blocked,
            held: plan.held.clone(),
            has_refusals: plan.has_refusals(),
            history_gap: history_gap(db),
        }
    }

    /// Returns the verdict of an earlier run, if no engine is at hand and none of its inputs has
    /// changed.
    pub fn recall(workspace: &Workspace) -> Option<Self> {
        let (root, options) = (workspace.root(), workspace.options());
        let _span = tracing::info_span!("recall").entered();
        let is_alike = |runtime: Runtime| match runtime {
            Runtime::Bun(identity) => options.runs_modules && identity == Bun::identity_in(root),
            Runtime::Forbidden => !options.runs_modules,
            Runtime::Needless => true,
        };
        (options.is_plain() && workspace.is_cold()).then(|| receipt::recall(root, is_alike))?
    }
}

fn history_gap(db: &Database) -> Option<String> {
    let (cause, fix) = match db.has_asked_history().then(|| db.head())? {
        None => ("there is no git history", "Check a clone that has commits"),
        Some(head) if !head.cuts.is_empty() => {
            ("this clone is shallow", "Run `git fetch --unshallow`, or set `fetch-depth: 0` in CI")
        }
        Some(_) => return None,
    };
    Some(format!(
        "{cause}, so names that were removed, and paths that may be examples, were not checked. {fix}"
    ))
}
