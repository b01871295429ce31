//! From facts to what should be written, and where. It knows no framework by name.

#![deny(clippy::disallowed_methods)]

mod budget;
mod cells;
pub mod conventions;
pub mod drift;
mod exceptions;
mod index;
mod leftover;
mod mounts;
mod notice;
mod opt_in;
mod plan;
mod pointers;
mod prose;
mod render;
mod room;
mod section;
pub mod tables;
mod targets;
pub mod typed;
pub mod typescript;
pub mod unread;
pub mod written;

pub use opt_in::is_mapped;
pub use plan::{Output, Plan, SavedPlan, shown_plan};
pub use prose::markdown;
pub use render::form;
pub use section::Form;
pub use targets::{has_markers, keeps_block, writable_path};
