//! What a client says with a question, and why it may get no answer.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::buffers::Buffers;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Terms {
    pub freshness: Freshness,
    /// How long to wait for modules and for git's history. `None` waits until they have answered.
    pub patience: Option<Duration>,
    /// An editor's unsaved text. Only a question that is [`Freshness::Followed`] sees it.
    #[serde(with = "super::buffers::as_strings")]
    pub buffers: Buffers,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Freshness {
    /// The answer reflects every write that finished before the question, as a cold run would.
    #[default]
    Exact,
    /// The same, but a module that has timed out is not run again until it changes.
    Prompt,
    /// For a second question of one command: the disk is not looked at again.
    Settled,
    /// The answer reflects what the engine has taken in so far. It waits for nothing.
    Followed,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unanswered {
    /// The patience ran out. The engine keeps what it has done, and carries on.
    Late,
    Interrupted,
    /// The text gives the cause and the fix.
    Failed(String),
}

impl Terms {
    pub fn followed(buffers: Buffers) -> Self {
        Self { freshness: Freshness::Followed, patience: None, buffers }
    }
}

impl fmt::Display for Unanswered {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Late => "time ran out",
            Self::Interrupted => "the question was withdrawn",
            Self::Failed(cause) => cause,
        })
    }
}

impl std::error::Error for Unanswered {}
