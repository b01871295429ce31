//! What Bun workers make of an app's modules.

mod freshness;
mod reads;
mod table;

pub use freshness::*;
pub use table::{Db, Evaluation, Evaluations};
