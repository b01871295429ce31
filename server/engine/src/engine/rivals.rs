//! Detects a program that keeps replacing the block, and pauses our writes so that the two do not
//! fight.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use agentsmap_analysis::Output;
use rustc_hash::FxHashMap;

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
    pub fn note_write(&mut self, output: &Output) {
        let writes = self.0.entry(output.path.clone()).or_default();
        writes.times.retain(|at| writes.body == output.body && at.elapsed() < WINDOW);
        writes.times.push(Instant::now());
        writes.body.clone_from(&output.body);
    }

    /// Returns until when this exact block must not be written again. A different block is never
    /// paused.
    pub fn pause(&self, output: &Output) -> Option<Instant> {
        let writes = self.0.get(&output.path)?;
        let end = *writes.times.last()? + PAUSE;
        (writes.body == output.body && writes.times.len() >= MAX_WRITES && end > Instant::now())
            .then_some(end)
    }
}
