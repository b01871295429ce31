//! How much of a project the findings cover, so that "No findings" means something.

use std::collections::BTreeSet;

use agentsmap_claims as claims;
use agentsmap_code::range;
use agentsmap_db::positions::position;
use agentsmap_db::{File, settings};
use agentsmap_frameworks::apps;
use serde::{Deserialize, Serialize};

use crate::Database;
use crate::documents::{Db, documents};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    /// The instruction files that were read. A link and its file count once.
    pub files: usize,
    /// Their hand-written lines that hold a name, a path, a link, a command, a version or a glob.
    pub statements: usize,
    /// The apps, without those that `skipApps` names.
    pub apps: usize,
}

impl Database {
    pub fn extent(&self) -> Extent {
        let read = || documents(self).iter().filter(|document| document.text(self).is_some());
        Extent {
            files: read().count(),
            statements: read().map(|document| statements(self, *document)).sum(),
            apps: apps::all(self).iter().filter(|app| !settings::skips_app(self, app.root)).count(),
        }
    }
}

#[salsa::tracked(returns(copy))]
fn statements(db: &dyn Db, document: File) -> usize {
    // A dropped dependency is a plain word, which only its finding shows to be a statement.
    let found = claims::findings(db, document).iter().filter(|it| it.code.is_claim());
    let found = found.map(|it| range(db, &it.place).start);
    let starts = claims::statement_starts(db, document).into_iter().chain(found);
    starts.map(|start| position(db, document, start).0).collect::<BTreeSet<_>>().len()
}
