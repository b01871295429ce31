//! The database as it was when a question came.

use std::ops::Deref;
use std::sync::Arc;

use agentsmap_analysis::{Database, Host};

/// Questions run on snapshots side by side. A change to an input cancels them, and they start again.
pub struct Snapshot {
    pub(super) db: Database,
    pub(super) host: Arc<dyn Host>,
    pub(super) is_plain: bool,
}

impl Snapshot {
    /// The disk and the cache, for the analysis of another commit.
    pub(crate) fn host(&self) -> Arc<dyn Host> {
        self.host.clone()
    }

    /// Whether a later run with the default options, on the same files, would give the same answers.
    pub(crate) fn is_lasting(&self) -> bool {
        self.is_plain && self.db.is_repeatable()
    }
}

impl Deref for Snapshot {
    type Target = Database;

    fn deref(&self) -> &Database {
        &self.db
    }
}
