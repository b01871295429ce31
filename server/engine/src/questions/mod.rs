//! The questions that more than one front asks. A front keeps its own beside its code.

mod blocks;
mod companions;
mod corrections;
mod forgotten;
mod since;
mod verdict;

pub use blocks::{BearsOnBlocks, PlanBlocks};
pub use companions::Companion;
pub use corrections::{Correct, Correction};
pub use forgotten::Forgotten;
pub use since::{FindingsAt, Review};
pub use verdict::{Judge, Verdict};

use crate::interface::Answerer;

/// Those that a daemon answers.
pub const SHARED: &[Answerer] = &[
    Answerer::of::<BearsOnBlocks>(),
    Answerer::of::<Forgotten>(),
    Answerer::of::<Judge>(),
    Answerer::of::<PlanBlocks>(),
];
