//! All that the analysis may ask of the outside world.

use std::path::Path;
use std::sync::Arc;

use agentsmap_db::FileSystem;
use agentsmap_frameworks::evaluation::Evaluation;
use agentsmap_protocol::evaluation::Task;
use agentsmap_syntax::{Detail, Dialect, Parsed};
use agentsmap_text::Text;

/// The disk, and whatever earlier runs have kept.
pub trait Host: FileSystem {
    /// A host may keep results, since they depend on the arguments alone.
    fn parse(&self, text: &Text, dialect: Dialect, detail: Detail) -> Arc<Parsed> {
        Arc::new(Parsed::read(&text.load(), dialect, detail))
    }

    /// An earlier result, which the analysis uses only while it is fresh.
    fn evaluation(&self, _file: &Path, _task: Task) -> Option<Arc<Evaluation>> {
        None
    }
}
