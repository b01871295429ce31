//! What `generate` and `check` report, as plain data that can outlast the run.

use std::path::{Path, PathBuf};

use agentsmap_analysis::{Database, Located, Mode, Output};
use agentsmap_evaluator::Bun;
use agentsmap_protocol::RelativePath;
use serde::{Deserialize, Serialize};

use super::{Engine, Options};
use crate::cache::receipt;

/// Stands for the identity of Bun in a run that ran no modules.
const NO_RUNTIME: &str = "none";

#[derive(Serialize, Deserialize)]
pub struct Verdict {
    pub root: PathBuf,
    /// The top of its git repository.
    pub top: PathBuf,
    /// The commit at `HEAD`, if a finding may depend on it.
    pub commit: Option<String>,
    pub has_apps: bool,
    pub has_documents: bool,
    /// The files that get a block.
    pub outputs: Vec<RelativePath>,
    pub findings: Vec<Located>,
    /// Each of those files is known to have its block, so there is nothing to write.
    pub is_written: bool,
    /// The same, but for the apps that wait for their first block.
    pub is_kept_up: bool,
    pub is_blocked: bool,
    /// The folders that keep their last block, because an input is unread.
    pub held: Vec<RelativePath>,
    pub has_refusals: bool,
    /// What could not be checked for want of git's history, with the fix.
    pub history_gap: Option<String>,
}

impl Verdict {
    /// Returns the verdict of an earlier run, if none of its inputs has changed.
    pub fn recall(root: &Path, options: &Options) -> Option<Self> {
        let _span = tracing::info_span!("recall").entered();
        let runtime = || match options.runs_modules {
            true => Bun::identity_in(root),
            false => NO_RUNTIME.to_owned(),
        };
        options.is_plain().then(|| receipt::recall(root, &runtime()))?
    }
}

impl Engine {
    pub fn verdict(&self) -> Verdict {
        let (db, plan) = (&self.db, self.db.plan());
        Verdict {
            root: db.root().to_path_buf(),
            top: db.top().to_path_buf(),
            commit: db.has_asked_history().then(|| db.head()).flatten().map(|it| it.commit.clone()),
            has_apps: db.has_apps(),
            has_documents: db.has_documents(),
            outputs: plan.outputs.iter().map(|output| output.file.clone()).collect(),
            findings: db.report().findings.clone(),
            is_written: false,
            is_kept_up: false,
            is_blocked: plan.is_blocked,
            held: plan.held.clone(),
            has_refusals: plan.has_refusals(),
            history_gap: history_gap(db),
        }
    }

    /// Returns the verdict, and stores it for [`Verdict::recall`] if a later run would reach the
    /// same one.
    pub fn lasting_verdict(&self) -> Verdict {
        let (db, mut verdict) = (&self.db, self.verdict());
        let is_current = |output: &Output| {
            let text = db.text(&output.path).unwrap_or_default().as_bytes();
            output.apply(text).is_ok_and(|new| new == text)
        };
        let runtime = match db.mode() {
            Mode::Evaluated { runtime } => runtime,
            Mode::Static => NO_RUNTIME,
        };
        verdict.is_written = db.plan().outputs.iter().all(is_current);
        verdict.is_kept_up = db.plan().outputs.iter().all(|it| it.is_first || is_current(it));
        if self.is_plain && db.is_repeatable() {
            receipt::store(db.root(), runtime, &db.probes(), &verdict);
        }
        verdict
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
