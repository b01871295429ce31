//! Our entries in the settings of coding agents, and the move from CLAUDE.md to AGENTS.md.

pub mod context;
mod dependents;
pub mod file;
pub mod hooks;
pub mod hosts;
pub mod ignore;
mod json;
pub mod migrate;
pub mod program;
pub mod servers;
pub mod status;
mod toml;
