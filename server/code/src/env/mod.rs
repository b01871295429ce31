//! Env vars.

pub mod catalog;
pub mod example;
mod variables;

pub use example::are_related;
pub use variables::*;
