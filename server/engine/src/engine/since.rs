//! What was already wrong at the commit that a branch started from.

use std::path::PathBuf;
use std::sync::Arc;

use agentsmap_analysis::{Database, Mode};
use anyhow::Result;

use super::Engine;
use crate::history::Snapshot;

impl Engine {
    /// The file and the subject of each finding where `HEAD` parted from `revision`. No code of that
    /// commit is run.
    pub fn findings_at(&self, revision: &str) -> Result<Vec<(PathBuf, String)>> {
        let _span = tracing::info_span!("since").entered();
        let snapshot = Snapshot::where_branched(self.db.top(), revision, self.overlay.clone())?;
        let then = Database::new(self.db.root(), Mode::Static, Arc::new(snapshot));
        Ok(then.report().findings.iter().map(|it| (it.path.clone(), it.subject())).collect())
    }
}
