//! Decides which blocks a watcher leaves alone, so that it never makes a git command fail.
//!
//! Git refuses many commands while a tracked file has changes. So once git has acted, a block is
//! held as it is, until an uncommitted edit shows that the user has acted since.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use agentsmap_analysis::{Database, Output};
use agentsmap_text::block;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::git::{self, Activity, Change, Repository, Status};

/// Git writes the index before it moves `HEAD`. In between, all that it checked out looks staged.
const INDEX_TO_HEAD: Duration = Duration::from_secs(1);
/// How long a deleted file stays deleted. Some programs delete a file before they replace it, and
/// `rm -r` fails if it comes back.
const ABSENCE: Duration = Duration::from_millis(500);

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Decision {
    Write,
    /// The user's edits are undone, so the file goes back to this text, which git has staged.
    Restore(Vec<u8>),
    /// The file stays as git left it.
    Hold,
    /// It is too early to tell.
    Wait(Instant),
}

#[derive(Default)]
pub(super) struct Holds {
    /// Git's activity at the last round, or `None` before the first round.
    activity: Option<Activity>,
    /// `git status` may run programs that the repository's config names. So we call it only where we
    /// may write, and the user or their editor has run git.
    has_git_run: bool,
    targets: FxHashMap<PathBuf, Target>,
}

/// What the last round saw of one file.
#[derive(Default)]
struct Target {
    /// The digest of its text, if it existed.
    text: Option<u64>,
    body: Option<Arc<str>>,
    is_held: bool,
    /// When git wrote or deleted the file, and when that command ended, if it left the file stale.
    replaced: Option<(SystemTime, SystemTime)>,
    /// Git deleted it. Creating it would block the way back to a branch that has it.
    is_removed: bool,
    /// The body that the block should have had while it was held stale. If the facts return to this
    /// body, the user has undone their edits.
    held_body: Option<Arc<str>>,
    missing_since: Option<Instant>,
}

/// One look at the repository, which serves all targets.
pub(super) struct Round<'a> {
    db: &'a Database,
    repository: Option<&'a Repository>,
    activity: Activity,
    is_first: bool,
    /// Git has acted since the last round.
    is_after_git: bool,
    status: OnceCell<Option<Status>>,
}

impl Holds {
    /// Makes the first round treat the files as if a git command had just written them.
    pub fn after_git() -> Self {
        Self { activity: Some(Activity::default()), ..Self::default() }
    }

    /// The repository must not be locked.
    pub fn begin<'a>(&mut self, db: &'a Database, repository: Option<&'a Repository>) -> Round<'a> {
        let activity = repository.map(Repository::activity).unwrap_or_default();
        let before = self.activity.replace(activity);
        // Before the first `git add`, git has nothing to put back or to protect.
        let repository = repository.filter(|_| activity.wrote_index.is_some());
        let is_after_git = repository.is_some() && before.is_some_and(|it| it != activity);
        self.has_git_run |= is_after_git;
        for target in self.targets.values_mut() {
            target.is_held |= is_after_git;
        }
        let (is_first, status) = (before.is_none(), OnceCell::new());
        Round { db, repository, activity, is_first, is_after_git, status }
    }

    pub fn decide(&mut self, round: &Round<'_>, output: &Output) -> Decision {
        let old = round.db.text(&output.path);
        let is_stale = round.db.before_and_after(output).is_some();
        let text = old.map(|text| xxh3_64(text.as_bytes()));
        let is_held = !round.is_first && self.has_git_run;
        let target = self.targets.entry(output.path.clone()).or_insert_with(|| Target {
            text,
            is_held,
            ..Target::default()
        });
        let is_new_body = std::mem::replace(&mut target.body, output.body.clone()) != output.body;
        if std::mem::replace(&mut target.text, text) != text {
            self.has_git_run |= target.note_change(round, &output.path, is_stale);
        }
        if let Some(end) = target.missing_since.map(|since| since + ABSENCE)
            && end > Instant::now()
        {
            return Decision::Wait(end);
        }
        let Some(repository) = round.repository else { return Decision::Write };
        if repository.is_in_operation() {
            target.is_held = true;
            return Decision::Hold;
        }
        let is_undone = target.held_body.is_some() && target.held_body == output.body;
        if !(is_undone || target.is_held && is_stale) {
            return Decision::Write;
        }
        if target.is_removed {
            return Decision::Hold;
        }
        // Without `git status`, a change of the facts counts as the user's unless a git command
        // explains it.
        let status = self.has_git_run.then(|| round.status()).flatten();
        match status {
            Some(status) => target.judge(round, repository, status, output, is_new_body),
            None if !target.is_held => Decision::Write,
            None if is_new_body && !round.is_after_git => target.release(),
            None => Decision::Hold,
        }
    }

    /// Whether git has begun nothing since the last round, so that its decisions still stand.
    pub fn are_current(&self, repository: Option<&Repository>) -> bool {
        repository.is_none_or(|it| it.lock().is_none() && Some(it.activity()) == self.activity)
    }

    /// Records our own write, so that the next round does not take it for another program's.
    pub fn note_write(&mut self, db: &Database, output: &Output) {
        if let Some(target) = self.targets.get_mut(&output.path) {
            target.text = db.text(&output.path).map(|text| xxh3_64(text.as_bytes()));
            (target.replaced, target.missing_since) = (None, None);
        }
    }

    /// The user asked for a write, which nothing holds back.
    pub fn release(&mut self, output: &Output) {
        self.targets.insert(output.path.clone(), Target::default());
    }
}

impl Target {
    /// Another program has written or deleted the file. True if git has run.
    fn note_change(&mut self, round: &Round<'_>, path: &Path, is_stale: bool) -> bool {
        let is_missing = self.text.is_none();
        self.missing_since = is_missing.then(Instant::now);
        (self.replaced, self.is_removed, self.held_body) = (None, false, None);
        let Some(repository) = round.repository else { return false };
        let times = git::changed_at(path).zip(repository.last_command());
        // `git clean` leaves no trace in the repository, so it may have deleted any untracked file.
        let is_by_git = match is_missing {
            true => !repository.tracks(path),
            false => times.is_some_and(|(changed, command)| changed <= command),
        };
        if is_by_git {
            self.is_held = true;
            self.is_removed = is_missing && round.is_after_git;
            self.replaced = times.filter(|_| is_stale);
        }
        is_by_git && !is_missing
    }

    fn judge(
        &mut self,
        round: &Round<'_>,
        repository: &Repository,
        status: &Status,
        output: &Output,
        is_new_body: bool,
    ) -> Decision {
        if status.values().any(|change| *change == Change::Conflicted) {
            return Decision::Hold;
        }
        let own = output.path.ancestors().find_map(|path| status.get(path));
        if own == Some(&Change::Ignored) && self.text.is_some() {
            return self.release();
        }
        let edits = status.iter().filter(|(path, change)| {
            **change != Change::Ignored && round.bears_on(path, output, is_new_body)
        });
        let edits: Vec<(&PathBuf, &Change)> = edits.collect();
        let staged_text = (own == Some(&Change::Unstaged))
            .then(|| repository.staged_text(&output.path))
            .flatten();
        if self.held_body.is_some()
            && self.held_body == output.body
            && edits.iter().all(|(path, _)| **path == output.path)
            && let Some(staged) = staged_text.as_ref().filter(|it| round.has_same_prose(output, it))
        {
            self.is_held = true;
            return Decision::Restore(staged.clone());
        }
        // A block that differs from the staged one already shows as modified, so updating it does
        // no harm.
        let is_changed = match &staged_text {
            Some(staged) => !round.has_same_block(output, staged),
            None => own == Some(&Change::Untracked),
        };
        let is_stale = round.db.before_and_after(output).is_some();
        if !(self.is_held && is_stale) || is_changed && self.replaced.is_none() {
            return self.release();
        }
        let recent =
            edits.iter().filter(|(path, change)| self.is_recent(round, output, path, **change));
        let recent: Vec<Change> = recent.map(|(_, change)| **change).collect();
        let index_age = round.activity.wrote_index.and_then(|at| at.elapsed().ok());
        match index_age.and_then(|age| INDEX_TO_HEAD.checked_sub(age)) {
            _ if recent.is_empty() => {
                self.held_body.clone_from(&output.body);
                Decision::Hold
            }
            Some(rest) if recent.iter().all(|change| *change == Change::Staged) => {
                Decision::Wait(Instant::now() + rest)
            }
            _ => self.release(),
        }
    }

    /// Whether the file at `path` was changed after git last acted on the project. The clock ticks
    /// every few milliseconds, and a tie goes to the user only where git cannot have made the change.
    fn is_recent(&self, round: &Round<'_>, output: &Output, path: &Path, change: Change) -> bool {
        let (at, Activity { moved_head, merged, .. }) = (git::changed_at(path), round.activity);
        let (replaced, command_ended) = self.replaced.unzip();
        at > merged
            && match change {
                Change::Staged => at > moved_head.max(command_ended),
                _ if path == output.path => at >= moved_head && at > replaced,
                _ => at >= moved_head.max(replaced),
            }
    }

    fn release(&mut self) -> Decision {
        self.is_held = false;
        Decision::Write
    }
}

impl Round<'_> {
    fn status(&self) -> Option<&Status> {
        self.status.get_or_init(|| self.repository?.status()).as_ref()
    }

    /// Whether a change to `path` is an edit of what `output` describes. A log or a note is not.
    fn bears_on(&self, path: &Path, output: &Output, is_new_body: bool) -> bool {
        if self.db.plan().outputs.iter().any(|other| other.path == path) {
            return path == output.path;
        }
        match self.db.has_read(path) {
            true => is_new_body || path.starts_with(self.db.home_of(output)),
            // Some files, such as an icon that is a route, count by their name alone.
            false => is_new_body && !self.is_after_git,
        }
    }

    fn has_same_prose(&self, output: &Output, other: &[u8]) -> bool {
        let text = self.db.text(&output.path).unwrap_or_default();
        block::remove(text.as_bytes(), output.markers) == block::remove(other, output.markers)
    }

    fn has_same_block(&self, output: &Output, other: &[u8]) -> bool {
        let body = |text: &[u8]| {
            let block = block::find(text, output.markers).ok()??;
            Some(text[block.body].to_vec())
        };
        body(self.db.text(&output.path).unwrap_or_default().as_bytes()) == body(other)
    }
}
