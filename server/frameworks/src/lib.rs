//! What an app is made of. An app has one framework, and any number of libraries. This crate knows
//! nothing of the block.

#![deny(clippy::disallowed_methods)]

mod adapter;
pub mod apps;
mod base_path;
pub mod conventions;
mod doubts;
pub mod evaluation;
mod file_pattern;
mod frameworks;
mod libraries;
mod library;
mod model;
mod parts;
mod pointers;
mod prose;
mod python;
mod reach;
pub mod routing;
mod schemas;
mod servers;
pub mod skipped;
mod vite;

pub use adapter::Framework;
pub use evaluation::Db;
pub use frameworks::{all_markers, returns_its_argument, signatures, titles};
pub use model::{Layout, Model, Served};
pub use parts::{Generator, Parts, Signature};
pub use prose::{Piece, Prose};
pub use reach::{Reach, Source};
pub use servers::unread_framework;
