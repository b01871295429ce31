//! Python source: its syntax, its imports, and a [`machine`] that follows set-up code. Nothing is
//! imported or run, and no framework is known here.

#![deny(clippy::disallowed_methods)]

mod files;
pub mod imports;
pub mod machine;
mod parse;
pub mod syntax;

pub use files::{is_python, module, place, sources_below};
