//! Answers a coding agent's hooks with what the agent does not have yet.
#![allow(dead_code, unused_imports)]

mod files;
mod host;
mod scope;

pub use files::{InstructionFile, instruction_files};
pub use scope::Scope;
