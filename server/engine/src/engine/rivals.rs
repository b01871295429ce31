//! Against a program that keeps replacing the block, rewriting it would only start a fight.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use agentsmap_analysis::Output;
use rustc_hash::FxHashMap;

/// So many writes of one block within [`WINDOW`] are no person's doing.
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

    /// Until when this very block is not to be written again. A new one is always worth a try.
    pub fn pause(&self, output: &Output) -> Option<Instant> {
        let writes = self.0.get(&output.path)?;
        let end = *writes.times.last()? + PAUSE;
        (writes.body == output.body && writes.times.len() >= MAX_WRITES && end > Instant::now())
            .then_some(end)
    }
}
