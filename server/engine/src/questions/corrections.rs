//! The fixes that are certain.

use std::path::PathBuf;

use agentsmap_analysis::ide::Ide;
use agentsmap_analysis::{Located, new_findings};
use serde::{Deserialize, Serialize};

use crate::engine::Snapshot;
use crate::interface::Question;

/// Asks for the fixes of all findings but these earlier ones, given by file and subject.
#[derive(Serialize, Deserialize)]
pub struct Correct(pub Vec<(PathBuf, String)>);

/// One file, before and after its fixes.
#[derive(Serialize, Deserialize)]
pub struct Correction {
    pub path: PathBuf,
    pub old: String,
    pub new: String,
    /// A line for the user about each fix.
    pub summaries: Vec<String>,
}

impl Question for Correct {
    type Answer = Vec<Correction>;

    fn answer(&self, db: &Snapshot) -> Vec<Correction> {
        let findings = new_findings(&db.report().findings, self.0.clone());
        findings.chunk_by(|a, b| a.path == b.path).filter_map(|it| correction(db, it)).collect()
    }
}

fn correction(db: &Snapshot, findings: &[&Located]) -> Option<Correction> {
    let fixes = findings.iter().filter_map(|it| Some((*it, Ide::new(db).certain_fix(it)?)));
    let mut fixes: Vec<_> = fixes.collect();
    fixes.dedup_by(|(_, b), (_, a)| b.location.range.start < a.location.range.end);
    let path = fixes.first()?.0.path.clone();
    let old = db.text(&path)?.to_owned();
    let (mut new, mut summaries) = (old.clone(), Vec::new());
    for (Located { diagnostic, covered, .. }, edit) in fixes.iter().rev() {
        new.replace_range(edit.location.range.clone(), &edit.text);
        let place = format!("{}:{}", diagnostic.file, diagnostic.line);
        summaries.insert(0, format!("{place}: `{covered}` is now `{}`", edit.text));
    }
    Some(Correction { path, old, new, summaries })
}
