//! Decides which blocks are left alone, so that a write that nobody asked for never makes a git
//! command fail.
//!
//! Git refuses many commands while a tracked file has changes. So once git has acted, a block is
//! held as it is, until an uncommitted edit shows that the user has acted since. That is read from
//! the repository and the files' times, so a hook, which remembers nothing, decides as a watcher does.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use agentsmap_text::{Text, block};
use rustc_hash::FxHashMap;

use super::last_write;
use crate::engine::{Blocks, Planned};
use crate::git::{self, Activity, Change, Repository, Status};

/// Git writes the index before it moves `HEAD`. In between, all that it checked out looks staged.
const INDEX_TO_HEAD: Duration = Duration::from_secs(1);
/// How long a deleted file stays deleted. Some programs delete a file before they replace it, and
/// `rm -r` fails if it comes back.
const ABSENCE: Duration = Duration::from_millis(500);

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Hold {
    Released,
    /// The user's edits are undone, so the file goes back to this text, which git has staged.
    Undone(Vec<u8>),
    /// The file stays as git left it.
    Held,
    /// It is too early to tell before then.
    Undecided(Instant),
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
    /// Its text, if it existed.
    text: Option<Arc<str>>,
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
    blocks: &'a Blocks,
    repository: Option<&'a Repository>,
    /// Returns those of the given files that a block may depend on.
    bearing: &'a dyn Fn(Vec<PathBuf>) -> Vec<PathBuf>,
    activity: Activity,
    is_first: bool,
    /// Git has acted since the last round.
    is_after_git: bool,
    status: OnceCell<Option<Status>>,
    edits: OnceCell<Vec<PathBuf>>,
}

impl Holds {
    /// Makes the first round treat the files as if a git command had just written them.
    pub fn after_git() -> Self {
        Self { activity: Some(Activity::default()), ..Self::default() }
    }

    /// The repository must not be locked.
    pub fn begin<'a>(
        &mut self,
        blocks: &'a Blocks,
        repository: Option<&'a Repository>,
        bearing: &'a dyn Fn(Vec<PathBuf>) -> Vec<PathBuf>,
    ) -> Round<'a> {
        let activity = repository.map(Repository::activity).unwrap_or_default();
        let before = self.activity.replace(activity);
        // Before the first `git add`, git has nothing to put back or to protect.
        let repository = repository.filter(|_| activity.wrote_index.is_some());
        let is_after_git = repository.is_some() && before.is_some_and(|it| it != activity);
        self.has_git_run |= is_after_git;
        for target in self.targets.values_mut() {
            target.is_held |= is_after_git;
        }
        let (is_first, status, edits) = (before.is_none(), OnceCell::new(), OnceCell::new());
        Round { blocks, repository, bearing, activity, is_first, is_after_git, status, edits }
    }

    pub fn decide(&mut self, round: &Round<'_>, block: &Planned) -> Hold {
        let is_held = !round.is_first && self.has_git_run;
        let target = self.targets.entry(block.path.clone()).or_insert_with(|| Target {
            text: block.seen.clone(),
            is_held,
            is_removed: is_held && round.was_removed(block),
            ..Target::default()
        });
        let is_new_body = std::mem::replace(&mut target.body, block.body.clone()) != block.body;
        let old = std::mem::replace(&mut target.text, block.seen.clone());
        if old != block.seen {
            let is_block_new = !has_same_block(block, old.unwrap_or_default().as_bytes());
            self.has_git_run |= target.note_change(round, block, is_block_new);
        }
        if let Some(end) = target.missing_since.map(|since| since + ABSENCE)
            && end > Instant::now()
        {
            return Hold::Undecided(end);
        }
        let Some(repository) = round.repository else { return Hold::Released };
        if repository.is_in_operation() {
            target.is_held = true;
            return Hold::Held;
        }
        let is_undone = target.held_body.is_some() && target.held_body == block.body;
        if !(is_undone || target.is_held && block.differs) {
            return Hold::Released;
        }
        if target.is_removed {
            return Hold::Held;
        }
        // Without `git status`, a change of the facts counts as the user's unless a git command
        // explains it.
        let status = self.has_git_run.then(|| round.status()).flatten();
        match status {
            Some(status) => target.judge(round, repository, status, block, is_new_body),
            None if !target.is_held => Hold::Released,
            None if is_new_body && !round.is_after_git => target.release(),
            None => Hold::Held,
        }
    }

    /// Whether git has begun nothing since the last round, so that its decisions still stand.
    pub fn are_current(&self, repository: Option<&Repository>) -> bool {
        repository.is_none_or(|it| it.lock().is_none() && Some(it.activity()) == self.activity)
    }

    /// Records our own write, so that the next round does not take it for another program's.
    pub fn note_write(&mut self, block: &Planned, replacement: Option<&[u8]>) {
        let target = self.targets.entry(block.path.clone()).or_default();
        let bytes = replacement.map_or_else(|| block.spliced(), <[u8]>::to_vec);
        target.text = (!bytes.is_empty()).then(|| Text::decode(&bytes).as_str().into());
        (target.replaced, target.missing_since) = (None, None);
        last_write::record(block, &bytes);
    }

    /// The user asked for a write, which nothing holds back.
    pub fn release(&mut self, block: &Planned) {
        let target = Target { text: block.seen.clone(), ..Target::default() };
        self.targets.insert(block.path.clone(), target);
    }
}

impl Target {
    /// Another program has written or deleted the file. True if git has run.
    fn note_change(&mut self, round: &Round<'_>, block: &Planned, is_block_new: bool) -> bool {
        let is_missing = self.text.is_none();
        self.missing_since = is_missing.then(Instant::now);
        (self.replaced, self.is_removed, self.held_body) = (None, false, None);
        let Some(repository) = round.repository else { return false };
        let times = git::changed_at(&block.path).zip(repository.last_command());
        // `git clean` leaves no trace in the repository, so it may have deleted any untracked file.
        let is_by_git = is_missing && !repository.tracks(&block.path)
            || times.is_some_and(|(changed, command)| changed <= command);
        // Whoever deletes a block that is not required may be about to commit that.
        let stays = is_by_git || is_block_new && !block.is_expected;
        if stays {
            self.is_held = true;
            // The round after the command may have had a plan from before it, so the times count too.
            let is_before_move = times.is_some_and(|it| Some(it.0) <= round.activity.moved_head);
            self.is_removed = is_missing && (round.is_after_git || is_before_move);
            self.replaced = times.filter(|_| block.differs);
        }
        is_by_git && !is_missing
    }

    fn judge(
        &mut self,
        round: &Round<'_>,
        repository: &Repository,
        status: &Status,
        block: &Planned,
        is_new_body: bool,
    ) -> Hold {
        if status.values().any(|change| *change == Change::Conflicted) {
            return Hold::Held;
        }
        let own = block.path.ancestors().find_map(|path| status.get(path));
        if own == Some(&Change::Ignored) && self.text.is_some() {
            return self.release();
        }
        // An app may import files from outside its folder, but a change there counts only with its facts.
        let edits =
            round.edits().iter().filter(|path| is_new_body || path.starts_with(&block.home));
        let edits: Vec<(&PathBuf, &Change)> =
            edits.filter_map(|it| status.get_key_value(it)).collect();
        let staged_text =
            (own == Some(&Change::Unstaged)).then(|| repository.staged_text(&block.path)).flatten();
        // Our own block already shows as modified, so updating it does no harm. One that git has
        // carried to another commit, or taken from one, stays.
        let Activity { moved_head, merged, .. } = round.activity;
        let is_changed = match &staged_text {
            Some(staged) => !has_same_block(block, staged),
            None => own == Some(&Change::Untracked),
        };
        let is_ours = is_changed
            && self.replaced.is_none()
            && last_write::time(block) > moved_head.max(merged);
        let is_undone = self.held_body.is_some() && self.held_body == block.body;
        if is_ours
            && (is_undone || block.differs)
            && edits.is_empty()
            && let Some(staged) = staged_text.filter(|it| has_same_prose(block, it))
        {
            self.is_held = true;
            return Hold::Undone(staged);
        }
        if !(self.is_held && block.differs) || is_ours {
            return self.release();
        }
        // A file that is as git has it was put there by git, or saved, after any earlier edit.
        let restored =
            git::changed_at(&block.path).filter(|_| own.is_none() && self.text.is_some());
        let recent = edits.iter().filter(|(path, it)| self.is_recent(round, restored, path, **it));
        let recent: Vec<Change> = recent.map(|(_, change)| **change).collect();
        let index_age = round.activity.wrote_index.and_then(|at| at.elapsed().ok());
        match index_age.and_then(|age| INDEX_TO_HEAD.checked_sub(age)) {
            _ if recent.is_empty() => {
                self.held_body.clone_from(&block.body);
                Hold::Held
            }
            Some(rest) if recent.iter().all(|change| *change == Change::Staged) => {
                Hold::Undecided(Instant::now() + rest)
            }
            _ => self.release(),
        }
    }

    /// Whether the file at `path` was changed after git last acted on the project. The clock ticks
    /// every few milliseconds, and a tie goes to the user only where git cannot have made the change.
    fn is_recent(
        &self,
        round: &Round<'_>,
        restored: Option<SystemTime>,
        path: &Path,
        change: Change,
    ) -> bool {
        let (at, Activity { moved_head, merged, wrote_index }) =
            (git::changed_at(path), round.activity);
        let (replaced, command_ended) = self.replaced.unzip();
        // Git writes the index after the files that it restores.
        let restored = restored.filter(|at| Some(*at) <= wrote_index);
        at > merged
            && match change {
                Change::Staged => at > moved_head.max(command_ended).max(restored),
                _ => at >= moved_head.max(replaced).max(restored),
            }
    }

    fn release(&mut self) -> Hold {
        self.is_held = false;
        Hold::Released
    }
}

impl Round<'_> {
    fn status(&self) -> Option<&Status> {
        self.status.get_or_init(|| self.repository?.status()).as_ref()
    }

    /// The uncommitted files that a block may depend on. A log, a note or a target's prose is none.
    fn edits(&self) -> &[PathBuf] {
        self.edits.get_or_init(|| {
            let is_target = |path: &PathBuf| self.blocks.planned.iter().any(|it| it.path == *path);
            let changes = self.status().into_iter().flatten();
            let paths = changes.filter(|(path, it)| **it != Change::Ignored && !is_target(path));
            let paths: Vec<PathBuf> = paths.map(|(path, _)| path.clone()).collect();
            if paths.is_empty() { paths } else { (self.bearing)(paths) }
        })
    }

    /// Whether the file is missing here, and another branch may have it.
    fn was_removed(&self, block: &Planned) -> bool {
        let is_elsewhere = |git: &Repository| !git.tracks(&block.path) && git.has_had(&block.path);
        block.seen.is_none() && !block.is_section && self.repository.is_some_and(is_elsewhere)
    }
}

fn has_same_prose(block: &Planned, other: &[u8]) -> bool {
    let text = block.seen.as_deref().unwrap_or_default();
    block::remove(text.as_bytes(), block.markers()) == block::remove(other, block.markers())
}

fn has_same_block(block: &Planned, other: &[u8]) -> bool {
    block.body_in(block.seen.as_deref().unwrap_or_default().as_bytes()) == block.body_in(other)
}
