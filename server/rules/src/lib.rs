//! Rules that a comment beside a sentence makes binding: how they are written, and what breaks one.
//! It reads no file and needs no database, so that the hook before a tool stays quick.

#![deny(clippy::disallowed_methods)]

pub mod commands;
mod comment;
pub mod front_matter;
mod paths;
mod sentence;
pub mod uses;

pub use comment::{Entry, KEYS, Key, MARK, Mistake, Rule, read};
pub use paths::{Globs, fixed_start};
