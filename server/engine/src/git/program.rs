//! Runs the user's own git. Nothing else here starts it.

use std::path::Path;
use std::process::{Command, Output, Stdio};

/// A git hook that starts us passes these on, and they may describe another work tree.
const OF_ANOTHER_REPOSITORY: &[&str] = &[
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

/// Asks git about the repository around `folder`. `None` if it cannot be started.
pub fn run(folder: &Path, arguments: &[&str]) -> Option<Output> {
    let mut git = Command::new("git");
    // A repository's config can name a program as its monitor.
    git.args(["--no-optional-locks", "-c", "core.fsmonitor=false"]);
    git.args(arguments).current_dir(folder).stdin(Stdio::null());
    for name in OF_ANOTHER_REPOSITORY {
        git.env_remove(name);
    }
    git.output().ok()
}
