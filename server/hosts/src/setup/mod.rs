//! Our entries in the settings of coding agents, and the move from CLAUDE.md to AGENTS.md.

pub mod context;
mod dependents;
pub mod hooks;
pub mod hosts;
pub mod ignore;
mod json;
pub mod migrate;
pub mod note;
mod note_store;
pub mod program;
mod sections;
pub mod servers;
pub mod status;
mod toml;

pub use agentsmap_engine::writer::text_file as file;
