//! Detects a program that keeps replacing the block, and pauses our writes so that the two do not
//! fight.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::engine::Planned;

/// This many writes of the same block within [`WINDOW`] mean that a program is undoing them.
const MAX_WRITES: usize = 5;
const WINDOW: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_secs(5 * 60);

#[derive(Default)]
pub(super) struct Rivals(FxHashMap<PathBuf, Writes>);

#[derive(Default)]
struct Writes {
    body: Option<Arc<str>>,
    times: Vec<Instant>,
}

impl Rivals {
    pub fn note_write(&mut self, block: &Planned) {
        let writes = self.0.entry(block.path.clone()).or_default();
        writes.times.retain(|at| writes.body == block.body && at.elapsed() < WINDOW);
        writes.times.push(Instant::now());
        writes.body.clone_from(&block.body);
    }

    /// Returns until when this exact block must not be written again. A different block is never
    /// paused.
    pub fn pause(&self, block: &Planned) -> Option<Instant> {
        let writes = self.0.get(&block.path)?;
        let end = *writes.times.last()? + PAUSE;
        (writes.body == block.body && writes.times.len() >= MAX_WRITES && end > Instant::now())
            .then_some(end)
    }
}
