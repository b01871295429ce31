//! Reads what git is doing from the files in its own folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Git holds one of these while a single command changes the work tree or moves `HEAD`.
const LOCKS: [&str; 2] = ["index.lock", "HEAD.lock"];
/// One of these exists while an operation waits for the user to continue or abort it.
const OPERATIONS: [&str; 6] =
    ["rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "sequencer"];
/// Git writes one of these after the files, whenever it moves `HEAD`.
const MOVES: [&str; 4] = ["HEAD", "logs/HEAD", "ORIG_HEAD", "reftable/tables.list"];
/// Git writes one of these after it has merged into the files without a commit, as `stash pop` does.
const MERGES: [&str; 3] = ["AUTO_MERGE", "MERGE_MSG", "SQUASH_MSG"];

pub struct Repository {
    pub(super) top: PathBuf,
    /// `.git`, or the folder that it names in a linked worktree or a submodule.
    pub folder: PathBuf,
}

/// When git last did each kind of thing, by the clock of the file system. `None` is never.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Activity {
    pub wrote_index: Option<SystemTime>,
    pub moved_head: Option<SystemTime>,
    pub merged: Option<SystemTime>,
}

impl Repository {
    /// The repository whose work tree starts at `top`.
    pub fn at(top: &Path) -> Option<Self> {
        let entry = top.join(".git");
        let folder = match entry.metadata().ok()? {
            found if found.is_file() => {
                top.join(fs::read_to_string(&entry).ok()?.strip_prefix("gitdir:")?.trim())
            }
            _ => entry,
        };
        Some(Self { top: top.to_path_buf(), folder })
    }

    /// A command is running, or an operation is unfinished.
    pub fn is_at_work(&self) -> bool {
        self.lock().is_some() || self.is_in_operation()
    }

    /// The lock file of a command that is running, or that was killed.
    pub fn lock(&self) -> Option<PathBuf> {
        LOCKS.iter().map(|name| self.folder.join(name)).find(|lock| lock.exists())
    }

    pub fn is_in_operation(&self) -> bool {
        OPERATIONS.iter().any(|name| self.folder.join(name).exists())
    }

    pub fn activity(&self) -> Activity {
        let latest = |names: &[&str]| {
            names.iter().filter_map(|name| modified(&self.folder.join(name))).max()
        };
        Activity {
            wrote_index: latest(&["index"]),
            moved_head: latest(&MOVES),
            merged: latest(&MERGES),
        }
    }

    /// When any command last took or released a lock, even one that then changed nothing.
    pub fn last_command(&self) -> Option<SystemTime> {
        modified(&self.folder)
    }
}

/// `start` and the folders above it in its git repository. Outside one, only `start`.
pub fn upwards(start: &Path) -> Vec<&Path> {
    let depth = start.ancestors().position(|folder| folder.join(".git").exists());
    start.ancestors().take(depth.unwrap_or(0) + 1).collect()
}

/// When `path` was last written or renamed. For a path that is gone, its nearest folder tells.
pub fn changed_at(path: &Path) -> Option<SystemTime> {
    let metadata = path.ancestors().find_map(|path| path.symlink_metadata().ok())?;
    // A rename or a copy may keep the time of modification.
    #[cfg(unix)]
    let other = {
        use std::os::unix::fs::MetadataExt;
        let (seconds, nanos) = (metadata.ctime().try_into().ok()?, metadata.ctime_nsec() as u32);
        SystemTime::UNIX_EPOCH.checked_add(std::time::Duration::new(seconds, nanos))
    };
    #[cfg(not(unix))]
    let other = metadata.modified().ok().max(metadata.created().ok());
    other
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
