//! All I/O that the fronts share: the disk, git, the watcher, the writer, the cache and trust. It
//! knows no front.

pub mod cache;
mod engine;
pub mod git;
mod history;
pub mod process;
pub mod terminal;
mod watch;
pub mod workspace;
pub mod writer;

pub use engine::{Drafts, Engine, Live, Options, Pass, Verdict, Writes};
