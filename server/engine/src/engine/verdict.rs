//! What `generate` and `check` report, as plain data that can outlast the run.

use std::path::{Path, PathBuf};

use agentsmap_analysis::{Located, Mode, Output};
use agentsmap_evaluator::Bun;
use agentsmap_protocol::RelativePath;
use serde::{Deserialize, Serialize};

use super::{Engine, Options};
use crate::cache::receipt;

#[derive(Serialize, Deserialize)]
pub struct Verdict {
    pub root: PathBuf,
    /// The top of its git repository.
    pub top: PathBuf,
    pub has_apps: bool,
    pub has_documents: bool,
    /// The files that get a block.
    pub outputs: Vec<RelativePath>,
    pub findings: Vec<Located>,
    pub is_blocked: bool,
    /// The folders that keep their last block, because an input is unread.
    pub held: Vec<RelativePath>,
    pub has_refusals: bool,
}

impl Verdict {
    /// Returns the verdict of an earlier run that left nothing to write, if none of its inputs has
    /// changed.
    pub fn recall(root: &Path, options: &Options) -> Option<Self> {
        let _span = tracing::info_span!("recall").entered();
        let runtime = || Bun::find(root).map(|bun| bun.identity()).unwrap_or_default();
        options.is_plain().then(|| receipt::recall(root, &runtime()))?
    }
}

impl Engine {
    pub fn verdict(&self) -> Verdict {
        let (db, plan) = (&self.db, self.db.plan());
        Verdict {
            root: db.root().to_path_buf(),
            top: db.top().to_path_buf(),
            has_apps: db.has_apps(),
            has_documents: db.has_documents(),
            outputs: plan.outputs.iter().map(|output| output.file.clone()).collect(),
            findings: db.report().findings.clone(),
            is_blocked: plan.is_blocked,
            held: plan.held.clone(),
            has_refusals: plan.has_refusals(),
        }
    }

    /// Returns the verdict, and stores it for [`Verdict::recall`] if a later run would reach the
    /// same one.
    pub fn lasting_verdict(&self) -> Verdict {
        let (db, verdict) = (&self.db, self.verdict());
        let is_current = |output: &Output| {
            let text = db.text(&output.path).unwrap_or_default().as_bytes();
            output.apply(text).is_ok_and(|new| new == text)
        };
        if let Mode::Evaluated { runtime } = db.mode()
            && self.is_plain
            && db.is_repeatable()
            && db.plan().outputs.iter().all(is_current)
        {
            receipt::store(db.root(), runtime, &db.probes(), &verdict);
        }
        verdict
    }
}
