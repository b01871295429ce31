//! What was already wrong at the commit that a branch started from.

use std::path::PathBuf;
use std::sync::Arc;

use agentsmap_analysis::{Database, Mode};
use serde::{Deserialize, Serialize};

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
        Ok(then.report().findings.iter().map(|it| (it.path.clone(), it.subject())).collect())
    }
}
