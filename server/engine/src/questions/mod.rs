//! The questions that more than one front asks. A front keeps its own beside its code.

mod blocks;
mod corrections;
mod since;
mod verdict;

pub use blocks::{BearsOnBlocks, PlanBlocks};
pub use corrections::{Correct, Correction};
pub use since::FindingsAt;
pub use verdict::{Judge, Verdict};

use crate::interface::Answerer;

/// Those that a daemon answers.
pub const SHARED: &[Answerer] =
    &[Answerer::of::<BearsOnBlocks>(), Answerer::of::<Judge>(), Answerer::of::<PlanBlocks>()];
