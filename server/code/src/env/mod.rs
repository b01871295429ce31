//! Env vars.

pub mod catalog;
pub mod example;
mod variables;

pub use variables::*;
