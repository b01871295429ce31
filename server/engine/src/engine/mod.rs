//! Owns one project's database, and feeds it from the disk and from Bun. It belongs to one thread.

mod corrections;
mod drafts;
mod holds;
mod live;
mod presence;
mod rivals;
mod runner;
mod shared;
mod since;
mod state;
mod upkeep;
mod verdict;

pub use drafts::Drafts;
pub use live::Live;
pub use runner::Wake;
pub use shared::{Member, Shared};
pub use state::{Engine, Options, Writes};
pub use upkeep::Pass;
pub use verdict::Verdict;
