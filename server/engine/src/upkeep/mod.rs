//! Writing blocks, in a front's own process. [`gate::decide`] is the one function that says whether a
//! file may be written now.

mod gate;
mod holds;
mod keeper;
mod last_write;
mod rivals;

pub use gate::{Occasion, Permit, Refusal};
pub use keeper::{Keeper, Writes};
