//! Changes a file that people and other programs also change, without losing a byte of theirs.

mod block;
mod drafts;
mod in_place;
mod record;
mod rescue;
mod swap;
mod system;
pub mod text_file;

pub use block::{Block, Written};
pub use drafts::is_draft;
pub use swap::{Failure, update};
