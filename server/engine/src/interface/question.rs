//! What a front may ask.

use std::any::type_name;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::engine::Snapshot;

/// A question only reads. It may run in the daemon, so it must not print, write the project, or look
/// at the working folder or the environment. It may be cancelled, and run again.
pub trait Question: Serialize + DeserializeOwned + 'static {
    type Answer: Serialize + DeserializeOwned;

    fn answer(&self, db: &Snapshot) -> Self::Answer;
}

/// How the daemon answers one type of question, from JSON to JSON.
#[derive(Clone, Copy)]
pub struct Answerer {
    /// Both ends of the socket are one build, so they agree on a type's name.
    pub(super) name: fn() -> &'static str,
    pub(super) answer: fn(&str, &Snapshot) -> Option<String>,
}

impl Answerer {
    pub const fn of<Q: Question>() -> Self {
        Self {
            name: type_name::<Q>,
            answer: |question, db| {
                serde_json::to_string(&serde_json::from_str::<Q>(question).ok()?.answer(db)).ok()
            },
        }
    }
}
