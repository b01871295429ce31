//! The messages between a workspace and the daemon.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::engine::{Progress, Terms, Unanswered};

#[derive(Serialize, Deserialize)]
pub(super) enum Call {
    /// The question is JSON, and `name` is that of its type.
    Ask {
        name: String,
        question: String,
        terms: Terms,
    },
    /// Withdraws the last question.
    Interrupt,
    Refresh(Option<BTreeSet<PathBuf>>),
    Advance,
}

/// Each call but [`Call::Interrupt`] and [`Call::Refresh`] gets one reply, in order. A daemon that
/// cannot give the answer that the client's own engine would give closes the connection instead.
#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    /// The answer is JSON.
    Answer(Result<String, Unanswered>),
    Progress(Progress),
    /// This is no reply: there may be something for a follower to take in.
    Wake,
}
