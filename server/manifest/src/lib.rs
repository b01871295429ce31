//! From facts to what should be written, and where. It knows no framework by name.

#![deny(clippy::disallowed_methods)]

mod cells;
pub mod drift;
mod index;
mod plan;
mod render;
pub mod tables;
mod targets;
pub mod typescript;
pub mod unread;

pub use plan::{Output, Plan, SavedPlan, shown_plan};
pub use targets::{has_markers, keeps_block, writable_path};
