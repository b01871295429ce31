//! Keeps the watches in step with what the analysis has read, and knows what they leave out.

use std::collections::BTreeSet;
use std::path::PathBuf;

use agentsmap_analysis::{Database, Inputs, is_installed};

use crate::daemon::folder_identity;
use crate::git::Repository;
use crate::watch::Watcher;

pub(super) struct Coverage {
    pub watcher: Watcher,
    /// The inputs whose changes no watch reports.
    pub unwatched: Inputs,
    /// The numbers of inputs and of covered folders at the last extension. `None` calls for another.
    extended_at: Option<(usize, usize)>,
    /// The folder that the watches are on.
    identity: String,
}

impl Coverage {
    pub fn new(watcher: Watcher, db: &Database) -> Self {
        Self {
            watcher,
            unwatched: Inputs::default(),
            extended_at: None,
            identity: folder_identity(db.top()),
        }
    }

    /// Watches each folder that was looked in. Returns the new ones, where a change may have been missed.
    pub fn extend(&mut self, db: &Database) -> BTreeSet<PathBuf> {
        let (top, inputs) = (db.top(), db.input_count());
        if self.extended_at == Some((inputs, self.watcher.covered_count())) {
            return BTreeSet::new();
        }
        let matters = |(folder, is_used): &(PathBuf, bool)| {
            !folder.parent().is_some_and(is_installed)
                && (*is_used || folder == top || !top.starts_with(folder))
        };
        let folders = db.folders().into_iter().filter(matters);
        // A commit changes no file of the project, but git adds a line to its log of `HEAD`.
        let repository = db.has_asked_history().then(|| Repository::at(top)).flatten();
        let log = repository.and_then(|it| dunce::canonicalize(it.folder.join("logs")).ok());
        let added = self.watcher.cover(top, folders.map(|(folder, _)| folder).chain(log));
        self.unwatched = db.inputs_in(|folder| !self.watcher.covers(folder));
        self.extended_at = Some((inputs, self.watcher.covered_count()));
        added
    }

    /// Any of `paths` may be a new folder that the analysis has been looking for. `None` may be any.
    pub fn note_changes(&mut self, paths: Option<&BTreeSet<PathBuf>>) {
        let is_no_file = |path: &PathBuf| path.symlink_metadata().is_ok_and(|it| !it.is_file());
        self.extended_at.take_if(|_| paths.is_none_or(|paths| paths.iter().any(is_no_file)));
    }

    /// Each covered path that has changed, up to this very moment. `None` if that cannot be told.
    pub fn exact_changes(&mut self, db: &Database) -> Option<BTreeSet<PathBuf>> {
        // No watch reports that a folder above the project was replaced.
        let identity = folder_identity(db.top());
        if std::mem::replace(&mut self.identity, identity) != self.identity {
            self.watcher.uncover_all();
            return None;
        }
        self.watcher.exact_changes(db.top())
    }
}
