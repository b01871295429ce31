//! Watches exactly the folders that the analysis has looked in, each by itself. So `.git`, build
//! output and the inside of `node_modules` are never watched.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use notify_debouncer_full::file_id::FileId;
use notify_debouncer_full::notify::{self, PathOp, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{
    Config, DebounceEventResult, Debouncer, FileIdCache, new_debouncer_opt,
};

use crate::writer;

/// Long enough for an editor to finish one save.
const DEBOUNCE: Duration = Duration::from_millis(10);
/// So many paths within [`BURST_WINDOW`] are a branch switch, not a save.
const BURST_PATHS: usize = 24;
const BURST_WINDOW: Duration = Duration::from_millis(100);
/// A burst is over after this much quiet.
const BURST_QUIET: Duration = Duration::from_millis(300);
const LONGEST_WAIT: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_secs(1);
/// An install goes on deep in `node_modules`, out of sight, after its last visible change.
const AFTER_INSTALL: [Duration; 2] = [Duration::from_secs(10), Duration::from_secs(1)];

pub enum Changes {
    Paths(BTreeSet<PathBuf>),
    /// Anything may have changed.
    Unknown,
}

pub struct Watcher {
    /// `None` while polling.
    debouncer: Option<Debouncer<RecommendedWatcher, Inbox>>,
    inbox: Inbox,
    watched: BTreeSet<PathBuf>,
    /// When to look at everything, last first.
    rescans: Vec<Instant>,
    notice: Option<String>,
}

impl Watcher {
    /// `wake` is called from another thread when [`Self::deadline`] may have moved.
    pub fn new(wake: Arc<dyn Fn() + Send + Sync>) -> Self {
        let inbox = Inbox { pending: Arc::default(), wake };
        let handler = inbox.clone();
        let config = Config::default().with_timeout(DEBOUNCE);
        let started =
            new_debouncer_opt(config, move |events| handler.receive(events), inbox.clone());
        let mut watcher = Self {
            debouncer: None,
            inbox,
            watched: BTreeSet::new(),
            rescans: Vec::new(),
            notice: None,
        };
        match started {
            // Some shared and network folders raise no events.
            _ if std::env::var_os("AGENTSMAP_POLL").is_some_and(|value| value == "1") => {
                watcher.rescans = vec![Instant::now() + POLL];
            }
            Ok(debouncer) => watcher.debouncer = Some(debouncer),
            Err(error) => watcher.start_polling(&error),
        }
        watcher
    }

    /// When [`Self::take`] will have something.
    pub fn deadline(&self) -> Option<Instant> {
        self.inbox.lock().due.into_iter().chain(self.rescans.last().copied()).min()
    }

    /// Many files are changing, so the project is between two states.
    pub fn is_in_burst(&self) -> bool {
        self.inbox.lock().is_burst
    }

    pub fn take(&mut self) -> Option<Changes> {
        let now = Instant::now();
        if self.deadline().is_none_or(|deadline| deadline > now) {
            return None;
        }
        let Pending { paths, is_lost, .. } = self.inbox.take();
        let is_rescan_due = self.rescans.pop_if(|due| *due <= now).is_some();
        if self.debouncer.is_none() {
            self.rescans = vec![now + POLL];
        } else if paths.iter().any(|path| agentsmap_analysis::is_installed(path)) {
            self.rescans = AFTER_INSTALL.map(|delay| now + delay).into();
        }
        // A folder that was moved or made again is no longer the one that is watched.
        let moved = paths.iter().flat_map(|path| {
            let from_here =
                self.watched.range::<Path, _>((Bound::Included(&**path), Bound::Unbounded));
            from_here.take_while(move |folder| folder.starts_with(path))
        });
        self.unwatch(if is_lost { self.watched.clone() } else { moved.cloned().collect() });
        Some(if is_lost || is_rescan_due { Changes::Unknown } else { Changes::Paths(paths) })
    }

    /// Watches those of `folders` that exist. Returns the new ones, where a change may have been missed.
    pub fn cover(&mut self, folders: impl Iterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
        let Some(debouncer) = &mut self.debouncer else { return BTreeSet::new() };
        let mut added: BTreeSet<PathBuf> = folders
            .filter(|folder| !self.watched.contains(folder) && is_real_folder(folder))
            .collect();
        let mut operations: Vec<PathOp> = added.iter().map(PathOp::watch_non_recursive).collect();
        while !operations.is_empty()
            && let Err(failure) = debouncer.update_paths(std::mem::take(&mut operations))
        {
            match (failure.origin, &failure.source.kind) {
                (None, _) | (_, notify::ErrorKind::MaxFilesWatch) => {
                    self.start_polling(&failure.source);
                    return added;
                }
                // It has just gone, or is not ours to read.
                (Some(operation), _) => added.remove(operation.as_path()),
            };
            operations = failure.remaining;
        }
        self.watched.extend(added.iter().cloned());
        added
    }

    /// Something that the user should hear, once.
    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }

    fn unwatch(&mut self, folders: BTreeSet<PathBuf>) {
        self.watched.retain(|folder| !folders.contains(folder));
        let mut operations: Vec<PathOp> = folders.into_iter().map(PathOp::unwatch).collect();
        // The system has dropped the watches of deleted folders itself.
        while let Some(debouncer) = self.debouncer.as_mut().filter(|_| !operations.is_empty())
            && let Err(failure) = debouncer.update_paths(std::mem::take(&mut operations))
        {
            operations = failure.remaining;
        }
    }

    fn start_polling(&mut self, error: &notify::Error) {
        self.debouncer = None;
        self.watched.clear();
        self.rescans = vec![Instant::now() + POLL];
        let cause = notify::Error::to_string(error);
        let cause = cause.split(" about [").next().unwrap_or_default().trim_end_matches('.');
        self.notice = Some(format!(
            "cannot watch files ({cause}), so polling every second instead. On Linux, raise \
             fs.inotify.max_user_watches and max_user_instances"
        ));
    }
}

fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

/// Where the debouncer's threads leave what they saw.
#[derive(Clone)]
struct Inbox {
    pending: Arc<Mutex<Pending>>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

#[derive(Default)]
struct Pending {
    paths: BTreeSet<PathBuf>,
    is_lost: bool,
    is_burst: bool,
    since: Option<Instant>,
    /// When paths were last taken, and how many. A burst may come in small batches.
    taken: Vec<(Instant, usize)>,
    due: Option<Instant>,
}

impl Inbox {
    fn receive(&self, events: DebounceEventResult) {
        let mut pending = self.lock();
        match events {
            Ok(events) => {
                pending.is_lost |= events.iter().any(|event| event.need_rescan());
                let paths = events.into_iter().flat_map(|event| event.event.paths);
                pending.paths.extend(paths.filter(|path| !writer::is_draft(path)));
            }
            Err(_) => pending.is_lost = true,
        }
        self.schedule(pending, Duration::ZERO);
    }

    fn schedule(&self, mut pending: MutexGuard<'_, Pending>, delay: Duration) {
        if pending.paths.is_empty() && !pending.is_lost {
            return;
        }
        let now = Instant::now();
        let since = *pending.since.get_or_insert(now);
        pending.taken.retain(|(at, _)| now - *at < BURST_WINDOW);
        let recent: usize = pending.taken.iter().map(|(_, count)| count).sum();
        pending.is_burst |= pending.is_lost || recent + pending.paths.len() >= BURST_PATHS;
        pending.due = Some(match pending.due {
            _ if pending.is_burst => (now + BURST_QUIET).min(since + LONGEST_WAIT),
            Some(due) => due.min(now + delay),
            None => now + delay,
        });
        drop(pending);
        (self.wake)();
    }

    fn take(&self) -> Pending {
        let mut pending = self.lock();
        let mut taken = std::mem::take(&mut pending.taken);
        taken.extend(
            (!pending.is_burst && pending.due.is_some())
                .then(|| (Instant::now(), pending.paths.len())),
        );
        std::mem::replace(&mut pending, Pending { taken, ..Pending::default() })
    }

    fn lock(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The debouncer says nothing of a file that comes and goes within one debounce, though we may have
/// read it, or it may have replaced another. Its cache still hears of each removal.
impl FileIdCache for Inbox {
    fn remove_path(&mut self, path: &Path) {
        let mut pending = self.lock();
        pending.paths.extend((!writer::is_draft(path)).then(|| path.to_path_buf()));
        self.schedule(pending, DEBOUNCE * 3);
    }

    fn cached_file_id(&self, _path: &Path) -> Option<impl AsRef<FileId>> {
        None::<FileId>
    }

    fn add_path(&mut self, _path: &Path, _mode: RecursiveMode) {}

    fn add_single_path(&mut self, _path: &Path) {}
}
