//! Owns one project's database, and feeds it from the disk and from Bun. It only reads the project.

mod blocks;
mod buffers;
mod coverage;
mod interrupt;
mod live;
mod presence;
mod runner;
mod shared;
mod snapshot;
mod state;
mod terms;

pub use blocks::{Blocks, Planned};
pub use buffers::Buffers;
pub use interrupt::Interrupt;
pub use live::{Pass, Progress};
pub use runner::Wake;
pub use shared::{Member, Shared};
pub use snapshot::Snapshot;
pub use state::Options;
pub use terms::{Freshness, Terms, Unanswered};
