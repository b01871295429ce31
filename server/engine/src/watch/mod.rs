//! Reports changes in the folders that the analysis has looked in. Changes in build output and
//! inside `node_modules` never wake the engine.

mod inbox;
mod journal;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use inbox::{DEBOUNCE, Inbox, Pending};
pub use journal::can_vouch_for;
use journal::{Journal, Journaled};
use notify_debouncer_full::notify::{self, PathOp, RecursiveMode};
use notify_debouncer_full::{Config, Debouncer, new_debouncer_opt};

const POLL: Duration = Duration::from_secs(1);
/// When to rescan after an install, which goes on unwatched in `node_modules` after its last
/// visible change.
const AFTER_INSTALL: [Duration; 2] = [Duration::from_secs(10), Duration::from_secs(1)];

/// Linux watches one folder at a time, so we name only those that matter. macOS allows few watches,
/// and on Windows a watched folder stops the user from renaming its parent. Both watch a whole tree
/// at the price of one folder.
const WATCHES_TREES: bool = cfg!(any(windows, target_os = "macos"));

pub enum Changes {
    Paths(BTreeSet<PathBuf>),
    /// Anything may have changed.
    Unknown,
}

pub struct Watcher {
    /// This is `None` while we poll instead of watching.
    debouncer: Option<Debouncer<Journaled, Inbox>>,
    journal: Journal,
    /// The folder for the journal's markers, once it is watched.
    markers: Option<PathBuf>,
    inbox: Inbox,
    /// The watches that the system holds for us.
    watches: BTreeMap<PathBuf, RecursiveMode>,
    /// The folders whose changes those watches report.
    covered: BTreeSet<PathBuf>,
    /// The times of the planned full rescans, the latest first.
    rescans: Vec<Instant>,
    notice: Option<String>,
}

impl Watcher {
    /// `wake` is called from another thread when [`Self::deadline`] may have moved.
    pub fn new(wake: Arc<dyn Fn() + Send + Sync>) -> Self {
        let inbox = Inbox::new(wake);
        let handler = inbox.clone();
        let config = Config::default().with_timeout(DEBOUNCE);
        let journal = Journal::for_next_watcher();
        let started =
            new_debouncer_opt(config, move |events| handler.receive(events), inbox.clone());
        let mut watcher = Self {
            debouncer: None,
            journal,
            markers: None,
            inbox,
            watches: BTreeMap::new(),
            covered: BTreeSet::new(),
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
        self.inbox.lock().pending.due.into_iter().chain(self.rescans.last().copied()).min()
    }

    /// Many files are changing, so the project is between two states.
    pub fn is_in_burst(&self) -> bool {
        self.inbox.lock().pending.is_burst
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
        self.uncover_moved((!is_lost).then_some(&paths));
        Some(if is_lost || is_rescan_due { Changes::Unknown } else { Changes::Paths(paths) })
    }

    /// Each path in a covered folder that has changed since the last call, up to this very moment.
    /// `None` if the system cannot promise that for the project at `top`.
    pub fn exact_changes(&mut self, top: &Path) -> Option<BTreeSet<PathBuf>> {
        let debouncer = self.debouncer.as_mut().filter(|_| journal::can_vouch_for(top))?;
        if self.markers.is_none() {
            let folder = Journal::marker_folder()?;
            debouncer.watch(&folder, RecursiveMode::NonRecursive).ok()?;
            self.markers = Some(folder);
        }
        let paths = self.journal.take(self.markers.as_ref()?);
        self.markers.take_if(|_| paths.is_none());
        self.uncover_moved(paths.as_ref());
        paths
    }

    /// Whether a watch reports what happens in `folder`, or that it has appeared.
    pub fn covers(&self, folder: &Path) -> bool {
        let is_there = |it: &&Path| self.covered.contains(*it) || it.symlink_metadata().is_ok();
        folder.ancestors().find(is_there).is_some_and(|it| self.covered.contains(it))
    }

    /// Watches those of `folders` that exist, where `top` is the top of the project's repository.
    /// Returns the new ones, in which a change may have been missed.
    pub fn cover(
        &mut self,
        top: &Path,
        folders: impl Iterator<Item = PathBuf>,
    ) -> BTreeSet<PathBuf> {
        let Some(debouncer) = &mut self.debouncer else { return BTreeSet::new() };
        let mut added: BTreeSet<PathBuf> = folders
            .filter(|folder| !self.covered.contains(folder) && is_real_folder(folder))
            .collect();
        self.inbox.lock().folders.extend(added.iter().cloned());
        let mut operations = add_watches(&mut self.watches, top, &added, WATCHES_TREES);
        while !operations.is_empty()
            && let Err(failure) = debouncer.update_paths(std::mem::take(&mut operations))
        {
            match (failure.origin, &failure.source.kind) {
                (None, _) | (_, notify::ErrorKind::MaxFilesWatch) => {
                    self.start_polling(&failure.source);
                    return added;
                }
                // The folder has just been deleted, or we may not read it.
                (Some(operation), _) => drop(self.watches.remove(operation.as_path())),
            }
            operations = failure.remaining;
        }
        added.retain(|folder| is_watched(&self.watches, folder));
        self.covered.extend(added.iter().cloned());
        added
    }

    pub fn covered_count(&self) -> usize {
        self.covered.len()
    }

    /// Ends every watch, because the project's folder is no longer the one that they are on.
    pub fn uncover_all(&mut self) {
        self.uncover(self.covered.clone());
    }

    /// Something that the user should hear, once.
    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }

    /// A folder that was moved or made again is no longer the one that is watched. `None` may be any.
    fn uncover_moved(&mut self, paths: Option<&BTreeSet<PathBuf>>) {
        let Some(paths) = paths else { return self.uncover_all() };
        let moved = paths.iter().flat_map(|path| {
            let from_here =
                self.covered.range::<Path, _>((Bound::Included(&**path), Bound::Unbounded));
            from_here.take_while(move |folder| folder.starts_with(path))
        });
        let moved: BTreeSet<PathBuf> = moved.cloned().collect();
        // A tree's watch may go on reporting a moved folder by its old name, so it is made anew.
        if WATCHES_TREES && moved.iter().any(|folder| !folder.exists()) {
            return self.uncover_all();
        }
        self.uncover(moved);
    }

    fn uncover(&mut self, folders: BTreeSet<PathBuf>) {
        self.covered.retain(|folder| !folders.contains(folder));
        let ended = folders.into_iter().filter(|folder| self.watches.remove(folder).is_some());
        let ended: BTreeSet<PathBuf> = ended.collect();
        let mut operations: Vec<PathOp> = ended.iter().map(PathOp::unwatch).collect();
        self.inbox.lock().being_unwatched = ended;
        // The system has dropped the watches of deleted folders itself.
        while let Some(debouncer) = self.debouncer.as_mut().filter(|_| !operations.is_empty())
            && let Err(failure) = debouncer.update_paths(std::mem::take(&mut operations))
        {
            operations = failure.remaining;
        }
        self.inbox.lock().being_unwatched.clear();
    }

    fn start_polling(&mut self, error: &notify::Error) {
        self.debouncer = None;
        self.watches.clear();
        self.covered.clear();
        self.rescans = vec![Instant::now() + POLL];
        let cause = notify::Error::to_string(error);
        let cause = cause.split(" about [").next().unwrap_or_default().trim_end_matches('.');
        let advice = match cfg!(target_os = "linux") {
            true => ". Raise fs.inotify.max_user_watches and max_user_instances",
            false => "",
        };
        self.notice =
            Some(format!("cannot watch files ({cause}), so polling every second instead{advice}"));
    }
}

/// Adds to `watches` what it takes to hear of `folders`, and returns the operations that start them.
fn add_watches(
    watches: &mut BTreeMap<PathBuf, RecursiveMode>,
    top: &Path,
    folders: &BTreeSet<PathBuf>,
    watches_trees: bool,
) -> Vec<PathOp> {
    let mut operations = Vec::new();
    // A folder sorts before those inside it, so the outermost one gets the recursive watch.
    for folder in folders {
        if !is_watched(watches, folder) {
            // A folder above the project may be the user's whole home.
            let is_above = top.starts_with(folder) && top != folder;
            let (mode, operation) = match watches_trees && !is_above {
                true => (RecursiveMode::Recursive, PathOp::watch_recursive(folder)),
                false => (RecursiveMode::NonRecursive, PathOp::watch_non_recursive(folder)),
            };
            watches.insert(folder.clone(), mode);
            operations.push(operation);
        }
    }
    operations
}

fn is_watched(watches: &BTreeMap<PathBuf, RecursiveMode>, folder: &Path) -> bool {
    watches.contains_key(folder)
        || folder.ancestors().any(|above| watches.get(above) == Some(&RecursiveMode::Recursive))
}

fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_that_watches_trees_gets_one_watch_for_the_project() {
        let folders =
            ["/me", "/me/lib", "/me/lib/src", "/me/shop", "/me/shop/app", "/me/shop/app/api"];
        let (folders, mut watches) = (folders.map(PathBuf::from).into(), BTreeMap::new());
        add_watches(&mut watches, Path::new("/me/shop"), &folders, true);
        let expected = [
            ("/me".into(), RecursiveMode::NonRecursive),
            ("/me/lib".into(), RecursiveMode::Recursive),
            ("/me/shop".into(), RecursiveMode::Recursive),
        ];
        assert_eq!(watches, expected.into());
    }
}
