//! Every change that the system has reported, without the debouncer's delay, so that a question need
//! not look at each file.
//!
//! Linux puts the events of all our watches into one queue. So once the event for a file that we have
//! just created has come, so have those of every write before it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use notify_debouncer_full::notify::event::{AccessKind, AccessMode};
use notify_debouncer_full::notify::{
    self, Event, EventHandler, EventKind, PathOp, RecommendedWatcher, RecursiveMode,
    UpdatePathsError, WatcherKind,
};
use parking_lot::{Condvar, Mutex};

use crate::workspace::user;

const PATIENCE: Duration = Duration::from_millis(500);
/// With more changed paths than this, looking at every file is quicker.
const MAX_PATHS: usize = 4096;

thread_local! {
    /// The debouncer makes its own watcher, and passes it nothing of ours.
    static NEXT_JOURNAL: RefCell<Journal> = RefCell::default();
}

#[derive(Clone, Default)]
pub struct Journal(Arc<(Mutex<State>, Condvar)>);

#[derive(Default)]
struct State {
    paths: BTreeSet<PathBuf>,
    is_lost: bool,
    /// The file whose event is awaited.
    marker: Option<PathBuf>,
}

/// The system's watcher, whose events also go to a journal.
pub struct Journaled(RecommendedWatcher);

impl Journal {
    /// Has the next [`Journaled`] of this thread report to the journal that is returned.
    pub fn for_next_watcher() -> Self {
        let journal = Self::default();
        NEXT_JOURNAL.set(journal.clone());
        journal
    }

    /// Where the marker files go. It must be watched, and is outside any project.
    pub fn marker_folder() -> Option<PathBuf> {
        let folder = user::state_folder().ok()?.join("markers");
        std::fs::create_dir_all(&folder).ok()?;
        dunce::canonicalize(folder).ok()
    }

    /// Each path that has changed since the last call. `None` if some may be missing.
    pub fn take(&self, marker_folder: &Path) -> Option<BTreeSet<PathBuf>> {
        let (state, arrival) = &*self.0;
        // The lock is taken first, so that the marker is known before its event is handled.
        let mut state = state.lock();
        let marker = tempfile::NamedTempFile::new_in(marker_folder).ok()?;
        state.marker = Some(marker.path().to_path_buf());
        arrival.wait_while_for(&mut state, |state| state.marker.is_some(), PATIENCE);
        let State { mut paths, is_lost, marker } = std::mem::take(&mut *state);
        paths.retain(|path| !path.starts_with(marker_folder));
        (!is_lost && marker.is_none()).then_some(paths)
    }

    fn note(&self, event: &notify::Result<Event>) {
        let (mut state, arrival) = (self.0.0.lock(), &self.0.1);
        let Ok(event) = event else { return state.is_lost = true };
        state.is_lost |= event.need_rescan() || state.paths.len() > MAX_PATHS;
        if state.marker.take_if(|marker| event.paths.contains(marker)).is_some() {
            arrival.notify_all();
        }
        let is_read = matches!(event.kind, EventKind::Access(it) if it != AccessKind::Close(AccessMode::Write));
        if !is_read && !state.is_lost {
            state.paths.extend(event.paths.iter().cloned());
        }
    }
}

/// Whether the system reports every change below `folder`. A disk that other machines write to does not.
#[cfg(target_os = "linux")]
pub fn can_vouch_for(folder: &Path) -> bool {
    // These are ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs.
    const LOCAL: [u32; 7] =
        [0xef53, 0x5846_5342, 0x9123_683e, 0x2fc1_2fc1, 0xf2f5_2010, 0x0102_1994, 0x794c_7630];
    rustix::fs::statfs(folder).is_ok_and(|disk| LOCAL.contains(&(disk.f_type as u32)))
}

/// Other systems give each watch a queue of its own.
#[cfg(not(target_os = "linux"))]
pub fn can_vouch_for(_folder: &Path) -> bool {
    false
}

impl notify::Watcher for Journaled {
    fn new<F: EventHandler>(mut handler: F, config: notify::Config) -> notify::Result<Self> {
        let journal = NEXT_JOURNAL.take();
        let handle = move |event: notify::Result<Event>| {
            journal.note(&event);
            handler.handle_event(event);
        };
        RecommendedWatcher::new(handle, config).map(Self)
    }

    fn watch(&mut self, path: &Path, mode: RecursiveMode) -> notify::Result<()> {
        self.0.watch(path, mode)
    }

    fn unwatch(&mut self, path: &Path) -> notify::Result<()> {
        self.0.unwatch(path)
    }

    fn update_paths(&mut self, operations: Vec<PathOp>) -> Result<(), UpdatePathsError> {
        self.0.update_paths(operations)
    }

    fn kind() -> WatcherKind {
        RecommendedWatcher::kind()
    }
}
