//! What an app is made of. An app has one framework, and any number of libraries. This crate knows
//! nothing of the block.

#![deny(clippy::disallowed_methods)]

mod adapter;
pub mod apps;
mod base_path;
pub mod conventions;
pub mod evaluation;
mod file_pattern;
mod frameworks;
mod libraries;
mod library;
pub mod routing;
mod schemas;
mod servers;

pub use adapter::{Framework, Generator, Layout, Model, Reach, Served, Signature, Source};
pub use evaluation::Db;
pub use frameworks::{all_markers, returns_its_argument, signatures, titles};
pub use servers::unread_framework;
