//! Collects what the debouncer's threads saw, and says when it is time to look at it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use notify_debouncer_full::file_id::FileId;
use notify_debouncer_full::notify::RecursiveMode;
use notify_debouncer_full::{DebounceEventResult, FileIdCache};

use crate::writer;

/// Long enough for an editor to finish one save.
pub const DEBOUNCE: Duration = Duration::from_millis(10);
/// This many paths within [`BURST_WINDOW`] mean a branch switch rather than a save.
const BURST_PATHS: usize = 24;
const BURST_WINDOW: Duration = Duration::from_millis(100);
/// A burst is over after this much quiet.
const BURST_QUIET: Duration = Duration::from_millis(300);
const LONGEST_WAIT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Inbox {
    state: Arc<Mutex<State>>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

#[derive(Default)]
pub struct State {
    pub pending: Pending,
    /// The folders whose entries matter. A recursive watch reports others too, which are dropped.
    pub folders: BTreeSet<PathBuf>,
    /// The folders whose watches we are ending. The debouncer reports that as a removal, which must
    /// not count as a change, or the watch would be renewed for ever.
    pub being_unwatched: BTreeSet<PathBuf>,
    /// When paths were last taken, and how many. A burst may come in small batches.
    taken: Vec<(Instant, usize)>,
}

#[derive(Default)]
pub struct Pending {
    pub paths: BTreeSet<PathBuf>,
    pub is_lost: bool,
    pub is_burst: bool,
    pub due: Option<Instant>,
    since: Option<Instant>,
}

impl Inbox {
    pub fn new(wake: Arc<dyn Fn() + Send + Sync>) -> Self {
        Self { state: Arc::default(), wake }
    }

    pub fn receive(&self, events: DebounceEventResult) {
        let is_lost =
            events.as_ref().map_or(true, |events| events.iter().any(|it| it.need_rescan()));
        let paths = events.into_iter().flatten().flat_map(|event| event.event.paths);
        self.add(paths, is_lost, Duration::ZERO);
    }

    pub fn take(&self) -> Pending {
        let mut state = self.lock();
        let pending = std::mem::take(&mut state.pending);
        if !pending.is_burst && pending.due.is_some() {
            state.taken.push((Instant::now(), pending.paths.len()));
        }
        pending
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, paths: impl Iterator<Item = PathBuf>, is_lost: bool, delay: Duration) {
        let mut state = self.lock();
        let paths: Vec<PathBuf> = paths.filter(|path| state.matters(path)).collect();
        if paths.is_empty() && !is_lost {
            return;
        }
        let (now, State { pending, taken, .. }) = (Instant::now(), &mut *state);
        pending.paths.extend(paths);
        pending.is_lost |= is_lost;
        let since = *pending.since.get_or_insert(now);
        taken.retain(|(at, _)| now - *at < BURST_WINDOW);
        let recent: usize = taken.iter().map(|(_, count)| count).sum();
        pending.is_burst |= is_lost || recent + pending.paths.len() >= BURST_PATHS;
        pending.due = Some(match pending.due {
            _ if pending.is_burst => (now + BURST_QUIET).min(since + LONGEST_WAIT),
            Some(due) => due.min(now + delay),
            None => now + delay,
        });
        drop(state);
        (self.wake)();
    }
}

impl State {
    fn matters(&self, path: &Path) -> bool {
        !writer::is_draft(path)
            && !self.being_unwatched.contains(path)
            && path.ancestors().take(2).any(|folder| self.folders.contains(folder))
    }
}

/// The debouncer says nothing of a file that comes and goes within one debounce, though we may have
/// read it, or it may have replaced another. Its cache still hears of each removal.
impl FileIdCache for Inbox {
    fn remove_path(&mut self, path: &Path) {
        self.add(std::iter::once(path.to_path_buf()), false, DEBOUNCE * 3);
    }

    fn cached_file_id(&self, _path: &Path) -> Option<impl AsRef<FileId>> {
        None::<FileId>
    }

    fn add_path(&mut self, _path: &Path, _mode: RecursiveMode) {}

    fn add_single_path(&mut self, _path: &Path) {}
}
