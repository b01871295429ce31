//! Findings in the text that people write around the block. A false alarm is worse than a miss, so
//! each rule reports only what can hardly mean anything else.

#![deny(clippy::disallowed_methods)]

mod check;
mod claims;
mod conflicts;
mod dead;
mod documents;
mod hedges;
mod lookup;
mod paths;
mod placeholders;
mod routes;
mod scripts;
mod sentence;
mod servers;
mod silence;

pub use check::{MAX_FINDINGS, findings};
pub use documents::instruction_files;
pub use silence::silencer;
