//! A process that is killed cannot delete its worker's folder, so a later one does.

use std::time::Duration;
use std::{env, fs};

const PREFIX: &str = "agentsmap-worker-";
/// How old a folder must be before it is deleted, since its owner may be alive in another
/// container.
const GRACE: Duration = Duration::from_secs(10 * 60);

pub fn own_prefix() -> String {
    format!("{PREFIX}{}-", std::process::id())
}

pub fn sweep() {
    for entry in fs::read_dir(env::temp_dir()).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let owner = name
            .to_str()
            .and_then(|name| name.strip_prefix(PREFIX)?.split_once('-')?.0.parse().ok());
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if owner.is_some_and(|owner| age().is_some_and(|age| age > GRACE && has_ended(owner, age)))
        {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

#[cfg(unix)]
fn has_ended(owner: i32, _age: Duration) -> bool {
    // SAFETY: signal 0 is not sent, and `kill` touches no memory.
    let is_reached = unsafe { libc::kill(owner, 0) } == 0;
    !is_reached && std::io::Error::last_os_error().raw_os_error() == Some(libc::ESRCH)
}

#[cfg(not(unix))]
fn has_ended(_owner: i32, age: Duration) -> bool {
    age > Duration::from_secs(24 * 60 * 60)
}
