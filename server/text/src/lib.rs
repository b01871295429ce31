//! Text and Markdown: decoding, lines, table cells, and the block between two markers. It knows
//! nothing of any project.

#![deny(clippy::disallowed_methods)]

pub mod block;
pub mod cell;
mod conflict;
mod decode;
mod fences;
pub mod formatters;
mod lines;
mod lock_files;
mod markers;
pub mod secrets;
pub mod statements;
pub mod tasks;
pub mod wording;

pub use decode::{Encoding, Summary, Text};
pub use fences::fences;
pub use lines::{Line, as_body, line_ending, lines};
pub use lock_files::LOCK_FILES;
pub use markers::{Block, Damage, Markers};
