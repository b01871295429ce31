//! What was already wrong at the commit that a branch started from, and what the branch forgot.

use std::path::PathBuf;
use std::sync::Arc;

use agentsmap_analysis::history::Head;
use agentsmap_analysis::{Database, FileSystem, Located, Mode};
use serde::{Deserialize, Serialize};

use super::forgotten::Forgotten;
use crate::engine::Snapshot;
use crate::history;
use crate::interface::Question;

/// The file and the subject of each finding where `HEAD` parted from this revision. No code of that
/// commit is run.
#[derive(Serialize, Deserialize)]
pub struct FindingsAt(pub String);

impl Question for FindingsAt {
    type Answer = Result<Vec<(PathBuf, String)>, String>;

    fn answer(&self, db: &Snapshot) -> Self::Answer {
        let _span = tracing::info_span!("since").entered();
        let files = history::Snapshot::where_branched(db.top(), &self.0, db.host())
            .map_err(|error| format!("{error:#}"))?;
        let then = Database::new(db.root(), Mode::Static, Arc::new(files));
        Ok([then.report().baseline(), then.breaches_of_rules_in(db)].concat())
    }
}

/// Completes the `findings` that are new since `HEAD` parted from `revision`: it gives them the
/// levels of new findings, and adds what that change forgot.
#[derive(Serialize, Deserialize)]
pub struct Review {
    pub revision: String,
    pub findings: Vec<Located>,
}

impl Question for Review {
    type Answer = Result<Vec<Located>, String>;

    fn answer(&self, db: &Snapshot) -> Self::Answer {
        let start = history::Snapshot::where_branched(db.top(), &self.revision, db.host())
            .map_err(|error| format!("{error:#}"))?
            .head(db.top());
        let change = start.as_ref().and_then(|start| change_since(db, start)).unwrap_or_default();
        let mut findings = self.findings.clone();
        findings.iter_mut().for_each(|it| db.weigh_as_new(it));
        for found in change.since(db, start.as_ref()) {
            let is_listed = |it: &Located| it.path == found.path && it.subject() == found.subject();
            if found.path.starts_with(db.root()) && !findings.iter().any(is_listed) {
                findings.push(found);
            }
        }
        findings.sort_by_cached_key(|Located { diagnostic: it, .. }| {
            (it.file.clone(), it.line, it.column)
        });
        Ok(findings)
    }
}

/// A diff does not show whether a generator or a person wrote a file, so none counts as edited by hand.
fn change_since(db: &Snapshot, start: &Head) -> Option<Forgotten> {
    let files = history::Before::open(db.top(), start)?.files(|path| db.text(path));
    let added = db.files_other_than(|name| files.contains_key(name));
    let differing = files.iter().filter(|(_, differs)| **differs);
    let changed = differing.map(|(name, _)| db.top().join(name)).chain(added.clone()).collect();
    Some(Forgotten { added, changed, edited_by_hand: Vec::new() })
}
