//! The floor of the database: the disk as inputs, settings and findings. It
//! knows no programming language.
//!
//! Each input is loaded at its first use. A path that does not exist is an input too, so that
//! creating it invalidates whatever looked for it.

#![deny(clippy::disallowed_methods)]

pub mod checkout;
mod checkout_state;
pub mod config_file;
mod digest;
mod fact;
mod file;
mod file_system;
mod finding;
pub mod history;
pub mod ignored;
mod jsonc;
mod kind;
mod notes;
pub mod positions;
mod probe;
pub mod project;
pub mod settings;
mod store;
pub mod tree;
pub mod walk;
mod yaml;

pub use checkout_state::Checkout;
pub use digest::digest;
pub use fact::Fact;
pub use file::{is_installed, real_path};
pub use file_system::{Content, Entry, FileSystem, Kind, Listing, MAX_FILE_BYTES};
pub use finding::{Finding, Place, Remedy, Span};
pub use notes::{Doubt, Mention, Notes, Part};
pub use probe::Probe;
pub use store::{Db, File, Store};
