//! What a conversation has done to its projects, kept between hooks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use agentsmap_analysis::Located;
use serde::{Deserialize, Serialize};

use super::account::{Account, Key, key};
use super::act::Act;
use super::{checkout, memory};

/// A file's time comes from a clock that may be a tick behind ours.
const TICK: Duration = Duration::from_millis(20);

#[derive(Serialize, Deserialize)]
pub(super) struct Ledger {
    pub started_at: SystemTime,
    /// When the last hook that looked at the projects began.
    pub looked_at: SystemTime,
    /// By each project's root.
    pub accounts: BTreeMap<PathBuf, Account>,
    /// The files that it added, and whose companions no one has asked about yet.
    pub added: BTreeSet<PathBuf>,
    /// The remarks that are made only once, and have been.
    mentioned: BTreeSet<Key>,
}

impl Ledger {
    pub fn load(session: &str) -> Self {
        memory::load(&name(session)).unwrap_or_else(|| Self {
            started_at: now(),
            looked_at: now(),
            accounts: BTreeMap::new(),
            added: BTreeSet::new(),
            mentioned: BTreeSet::new(),
        })
    }

    /// Returns whether it is kept. If it is not, nothing may be said, since that would be repeated.
    #[must_use]
    pub fn save(&self, session: &str) -> bool {
        memory::save(&name(session), self).is_ok()
    }

    pub fn note_additions(&mut self, act: &Act, root: &Path) {
        let Some(repository) = checkout::repository(root) else { return };
        let created = act.created.iter().filter(|it| it.starts_with(root));
        let added = created.filter(|it| !self.added.contains(*it) && !repository.tracks(it));
        let added: Vec<PathBuf> = added.cloned().collect();
        self.added.extend(added);
    }

    /// Returns the `remarks` that have not been made, and counts them as made.
    pub fn take_unmentioned<'a>(&mut self, remarks: &'a [Located]) -> Vec<&'a Located> {
        remarks.iter().filter(|it| self.mentioned.insert(key(it))).collect()
    }
}

/// A time that no later change to a file is stamped before.
pub(super) fn now() -> SystemTime {
    SystemTime::now() - TICK
}

fn name(session: &str) -> String {
    format!("{session}\0ledger")
}
