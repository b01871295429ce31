//! Starting a daemon as a host does, and ending it as a crash does.

use std::fs::File;
use std::thread;
use std::time::Instant;

use serde_json::{Value, json};

use super::{DEADLINE, Output, POLL, Project};

/// The context that the hook gives for `event`.
#[track_caller]
pub fn hook(project: &Project, event: &str, variables: &[(&str, &str)]) -> String {
    let request = json!({ "hook_event_name": event, "session_id": "one", "cwd": project.path("") });
    let mut file = tempfile::NamedTempFile::new().unwrap();
    serde_json::to_writer(&mut file, &request).unwrap();
    let mut command = project.command("hook");
    command.stdin(File::open(file.path()).unwrap()).envs(variables.iter().copied());
    let answer: Value =
        serde_json::from_str(&Output::of(&mut command).exits(0).stdout).unwrap_or_default();
    answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().to_owned()
}

/// Sends a signal, such as `KILL`, to the project's daemon if one runs.
#[cfg(unix)]
pub fn signal_daemon(project: &Project, signal: &str) {
    if let Some(id) = project.daemon() {
        project.script("", &format!("kill -{signal} {id}")).status().unwrap();
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + DEADLINE;
    while !condition() {
        assert!(Instant::now() < deadline, "time ran out while waiting until {what}");
        thread::sleep(POLL);
    }
}
