//! Notices when git has brought in other work: a pull, a checkout, a merge or a popped stash.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::SystemTime;

use agentsmap_engine::git::{self, Repository};
use serde::{Deserialize, Serialize};

const REFLOG: &str = "logs/HEAD";

/// How far git had come at some moment.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Checkout {
    moved_head: Option<SystemTime>,
    merged: Option<SystemTime>,
    reflog_bytes: u64,
}

impl Checkout {
    pub fn of(root: &Path) -> Self {
        let Some(repository) = repository(root) else { return Self::default() };
        let git::Activity { moved_head, merged, .. } = repository.activity();
        let reflog_bytes = repository.folder.join(REFLOG).metadata().map_or(0, |it| it.len());
        Self { moved_head, merged, reflog_bytes }
    }

    pub fn has_other_work_than(&self, earlier: &Self, root: &Path) -> bool {
        let has_moved =
            self.moved_head != earlier.moved_head || self.reflog_bytes != earlier.reflog_bytes;
        let keeps_files = |entries: String| entries.lines().all(leaves_files_alone);
        self.merged > earlier.merged
            || has_moved && !reflog_from(root, earlier.reflog_bytes).is_some_and(keeps_files)
    }
}

pub(super) fn repository(root: &Path) -> Option<Repository> {
    Repository::at(git::upwards(root).last()?)
}

/// Whether an entry of the reflog is a commit, or stays at the same one, as a new branch does.
fn leaves_files_alone(entry: &str) -> bool {
    let (commits, action) = entry.split_once('\t').unwrap_or((entry, ""));
    let mut commits = commits.split(' ');
    commits.next() == commits.next() || action.starts_with("commit")
}

fn reflog_from(root: &Path, start: u64) -> Option<String> {
    let (mut file, mut bytes) =
        (File::open(repository(root)?.folder.join(REFLOG)).ok()?, Vec::new());
    file.seek(SeekFrom::Start(start)).ok()?;
    file.read_to_end(&mut bytes).ok()?;
    (!bytes.is_empty()).then(|| String::from_utf8_lossy(&bytes).into_owned())
}
