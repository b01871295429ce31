//! All I/O that the fronts share: the disk, git, the watcher, the writer, the cache, trust and the
//! daemon. It knows no front.
//!
//! A front asks a [`Workspace`] for values, and writes them through a [`Keeper`], in its own process.

pub mod cache;
pub mod daemon;
mod engine;
pub mod git;
mod history;
mod interface;
pub mod process;
mod progress;
mod questions;
pub mod terminal;
mod upkeep;
mod watch;
pub mod workspace;
pub mod writer;

pub use daemon::Client;
pub use engine::{
    Blocks, Buffers, Freshness, Interrupt, Options, Pass, Planned, Progress, Snapshot, Terms,
    Unanswered, Wake,
};
pub use interface::{Answerer, Host, Question, Sharing, Workspace};
pub use questions::{
    Companion, Correct, Correction, FindingsAt, Forgotten, Judge, PlanBlocks, Review, SHARED,
    Verdict,
};
pub use upkeep::{Keeper, Occasion, Permit, Refusal, Writes};
