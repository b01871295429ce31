//! Asks git whether it tracks a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use crate::git::Repository;

type Stamp = (SystemTime, u64);

/// The question comes at each change, so an answer is kept until git's index changes.
static ANSWERS: Mutex<BTreeMap<PathBuf, (Option<Stamp>, bool)>> = Mutex::new(BTreeMap::new());

/// Also returns true where git cannot say.
pub(super) fn is_tracked(path: &Path) -> bool {
    let Some(top) = path.ancestors().find(|it| it.join(".git").exists()) else { return true };
    let stamp = index_stamp(top);
    let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    match answers.get(path) {
        Some((then, answer)) if *then == stamp => *answer,
        _ => {
            let answer = ask(top, path).unwrap_or(true);
            answers.insert(path.to_path_buf(), (stamp, answer));
            answer
        }
    }
}

fn index_stamp(top: &Path) -> Option<Stamp> {
    let index = Repository::at(top)?.folder.join("index").metadata().ok()?;
    Some((index.modified().ok()?, index.len()))
}

fn ask(top: &Path, path: &Path) -> Option<bool> {
    // The repository may be untrusted, and a file monitor is a program that its config names.
    let output = Command::new("git")
        .args(["-c", "core.fsmonitor=", "--literal-pathspecs", "ls-files", "--"])
        .arg(path.strip_prefix(top).ok()?)
        .current_dir(top)
        // A git hook sets these, for its own repository.
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .env_remove("GIT_INDEX_FILE")
        .stdin(Stdio::null())
        .output()
        .ok()?;
    output.status.success().then_some(!output.stdout.is_empty())
}
