//! What `generate` and `check` report, as plain data that can outlast the run.

use std::path::PathBuf;

use agentsmap_analysis::{Database, Extent, Located, Mode, Report};
use agentsmap_evaluator::Bun;
use agentsmap_protocol::{RelativePath, Skipped};
use serde::{Deserialize, Serialize};

use crate::cache::receipt;
use crate::engine::{Blocks, Snapshot};
use crate::interface::{Question, Workspace};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Judge {
    Everything,
    /// For a command that prints no other finding.
    Errors,
}

#[derive(Serialize, Deserialize)]
pub struct Verdict {
    pub root: PathBuf,
    /// The commit at `HEAD`, if a finding may depend on it.
    pub commit: Option<String>,
    pub has_apps: bool,
    pub skipped: Vec<Skipped>,
    pub has_documents: bool,
    /// What was looked at. Only [`Judge::Everything`] counts it.
    pub extent: Extent,
    pub blocks: Blocks,
    pub findings: Vec<Located>,
    /// See [`agentsmap_analysis::Report::dormant`].
    pub dormant: Vec<(PathBuf, String)>,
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
        let verdict = Verdict::of(db, *self);
        if db.is_lasting() {
            let runtime = match db.mode() {
                Mode::Evaluated { runtime } => Runtime::Bun(runtime.clone()),
                Mode::Static if db.has_modules() => Runtime::Forbidden,
                Mode::Static => Runtime::Needless,
            };
            receipt::store(db.root(), self.receipt(), &runtime, &db.probes(), &verdict);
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

impl Judge {
    fn receipt(self) -> &'static str {
        if self == Self::Everything { "receipt" } else { "errors" }
    }
}

impl Verdict {
    pub fn of(db: &Database, judge: Judge) -> Self {
        let is_whole = judge == Judge::Everything;
        if is_whole {
            db.plan_beside_claims();
        }
        let Report { findings, dormant } = if is_whole { db.report() } else { db.errors() }.clone();
        let plan = db.plan();
        Self {
            root: db.root().to_path_buf(),
            commit: db.has_asked_history().then(|| db.head()).flatten().map(|it| it.commit.clone()),
            has_apps: db.has_apps(),
            skipped: db.skipped().to_vec(),
            has_documents: is_whole && db.has_documents(),
            extent: if is_whole { db.extent() } else { Extent::default() },
            blocks: Blocks::of(db),
            findings,
            dormant,
            is_blocked: plan.is_blocked,
            held: plan.held.clone(),
            has_refusals: plan.has_refusals(),
            history_gap: history_gap(db),
        }
    }

    /// Returns the verdict of an earlier run, if no engine is at hand and none of its inputs has
    /// changed.
    pub fn recall(workspace: &Workspace, judge: Judge) -> Option<Self> {
        let (root, options) = (workspace.root(), workspace.options());
        let _span = tracing::info_span!("recall").entered();
        let is_alike = |runtime: Runtime| match runtime {
            Runtime::Bun(identity) => options.runs_modules && identity == Bun::identity_in(root),
            Runtime::Forbidden => !options.runs_modules,
            Runtime::Needless => true,
        };
        (options.is_plain() && workspace.is_cold())
            .then(|| receipt::recall(root, judge.receipt(), is_alike))?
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
