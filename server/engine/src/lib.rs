//! All I/O that the fronts share: the disk, git, the watcher, the writer, the cache, trust and the
//! daemon's socket. It
//! knows no front.

pub mod cache;
pub mod daemon;
mod engine;
pub mod git;
mod history;
pub mod process;
pub mod terminal;
mod watch;
pub mod workspace;
pub mod writer;

pub use engine::{Drafts, Engine, Live, Member, Options, Pass, Shared, Verdict, Writes};
