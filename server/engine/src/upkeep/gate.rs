//! The one rule for writing, which every front follows.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::holds::{Hold, Holds, Round};
use super::rivals::Rivals;
use crate::engine::Planned;
use crate::workspace::unsaved::{self, Reason};

const LOCK_RETRY: Duration = Duration::from_millis(100);

/// Why a front would write.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    /// The user typed a command whose job is to write.
    Command,
    /// The user asked for it in an editor.
    Click,
    /// `watch` has seen a change. Starting it asked for a block.
    Watch,
    /// An editor has seen a change, or is about to save. Some editors give the apps that must have a
    /// block their first one.
    Editor { creates_required: bool },
    /// The user has sent a prompt to an agent.
    Hook,
}

/// What a front knows that bears on a write.
pub struct Permit<'a> {
    pub occasion: Occasion,
    /// The user lets agentsmap write in this project.
    pub is_trusted: bool,
    /// The files that this front changes through its editor, and never on disk.
    pub in_editor: &'a BTreeMap<PathBuf, Reason>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    Untrusted,
    /// The app has no block, and nobody has asked for one.
    NotOptedIn,
    /// Someone is typing in the file, so a write would end in a save conflict.
    Unsaved,
    /// A write could make a git command fail.
    InGitsWay,
    /// Another program keeps replacing the block, so it is left until then.
    Rival(Instant),
    /// It is too early to tell before then.
    NotYet(Instant),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Decision {
    Write,
    /// The user's edits are undone, so the file goes back to this text, which git has staged.
    Restore(Vec<u8>),
    /// The change may be made, but only as an edit of the open document.
    ThroughEditor,
    Refuse(Refusal),
}

/// Whether `block` may be written now. `round` is `None` while git holds its lock.
pub(super) fn decide(
    block: &Planned,
    permit: &Permit<'_>,
    round: Option<&Round<'_>>,
    (holds, rivals): (&mut Holds, &Rivals),
) -> Decision {
    let (is_asked_for, may_create) = match permit.occasion {
        Occasion::Command => return Decision::Write,
        Occasion::Click => (true, true),
        Occasion::Watch => (false, true),
        Occasion::Editor { creates_required } => (false, creates_required && block.is_expected),
        Occasion::Hook => (false, false),
    };
    // Without its modules' results, a write would replace known facts with "see source". A watcher
    // lacks them only if the user said so.
    if !permit.is_trusted || !block.is_exact && permit.occasion != Occasion::Watch {
        return Decision::Refuse(Refusal::Untrusted);
    } else if block.is_first && !may_create {
        return Decision::Refuse(Refusal::NotOptedIn);
    }
    let own_claim = permit.in_editor.get(&block.path).copied();
    let is_claimed = |reason: Reason| unsaved::is_claimed(&block.path, reason);
    let is_in_another_editor = match own_claim {
        Some(Reason::Unsaved) => false,
        Some(Reason::Focused) => is_claimed(Reason::Unsaved),
        None => is_claimed(Reason::Unsaved) || is_claimed(Reason::Focused),
    };
    if is_in_another_editor {
        return Decision::Refuse(Refusal::Unsaved);
    }
    let hold = match round {
        _ if is_asked_for => Hold::Released,
        Some(round) => holds.decide(round, block),
        None if block.differs => Hold::Undecided(Instant::now() + LOCK_RETRY),
        None => Hold::Held,
    };
    match (hold, rivals.pause(block).filter(|_| block.differs && !is_asked_for)) {
        (Hold::Held, _) => Decision::Refuse(Refusal::InGitsWay),
        (Hold::Undecided(until), _) => Decision::Refuse(Refusal::NotYet(until)),
        (_, Some(end)) => Decision::Refuse(Refusal::Rival(end)),
        (Hold::Undone(staged), _) if own_claim != Some(Reason::Unsaved) => {
            Decision::Restore(staged)
        }
        // An editor keeps the tab of a deleted file, but never loads it again for an edit.
        _ if own_claim == Some(Reason::Focused) && block.seen.is_none() => Decision::Write,
        _ if own_claim.is_some() => Decision::ThroughEditor,
        _ => Decision::Write,
    }
}

impl Permit<'_> {
    pub fn of(occasion: Occasion, is_trusted: bool) -> Self {
        static NONE: BTreeMap<PathBuf, Reason> = BTreeMap::new();
        Self { occasion, is_trusted, in_editor: &NONE }
    }

    /// The same rule, for a fix that the user has asked for in a file that holds no block.
    pub fn allows_fix(&self, path: &Path) -> Result<(), Refusal> {
        match (self.is_trusted, unsaved::is_claimed(path, Reason::Unsaved)) {
            (false, _) => Err(Refusal::Untrusted),
            (_, true) => Err(Refusal::Unsaved),
            _ => Ok(()),
        }
    }
}
