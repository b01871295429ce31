//! Shows on a terminal that a long analysis is under way.

use std::io::{IsTerminal, stderr};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::terminal;

/// Shorter work would only flicker.
const DELAY: Duration = Duration::from_millis(700);
const STEP: Duration = Duration::from_millis(100);

static FILES: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn count_file() {
    FILES.fetch_add(1, Ordering::Relaxed);
}

/// Keeps one line up to date while `work` runs, and clears it afterwards.
pub(crate) fn shown_during<T>(work: impl FnOnce() -> T) -> T {
    if !stderr().is_terminal() || std::env::var_os("AGENTSMAP_LOG").is_some() {
        return work();
    }
    let (running, ended) = mpsc::channel::<()>();
    let show = move || {
        let (mut wait, mut width) = (DELAY, 0);
        while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
            // A daemon reads the files in another process.
            let line = match FILES.load(Ordering::Relaxed) {
                0 => "Reading the project...".to_owned(),
                count => format!("Reading the project: {count} files"),
            };
            (wait, width) = (STEP, line.len().max(width));
            terminal::log(format_args!("\r{line:width$}"));
        }
        if width > 0 {
            terminal::log(format_args!("\r{:width$}\r", ""));
        }
    };
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, show).ok();
        let _running = running;
        work()
    })
}
