//! The salsa database: from file contents to facts, findings and the text of the manifest.
//!
//! It is synchronous and does no I/O: a [`Host`] supplies each input when a query first needs it.

mod code;
mod config_file;
mod database;
mod env;
mod evaluation;
mod frameworks;
mod guide;
pub mod ide;
mod inputs;
pub mod manifest;
mod model;
mod project;
mod prose;
mod report;
mod routing;
mod settings;
#[cfg(test)]
mod tests;
mod unread;
mod wording;
mod workspace;

pub use agentsmap_syntax::{Dialect, Parsed, parse};
pub use database::{Database, Mode};
pub use evaluation::{Answer, Evaluation, Wanted};
pub use guide::Guide;
pub use inputs::is_installed;
pub use inputs::{Content, Encoding, Entry, Host, Kind, Listing, MAX_FILE_BYTES, Probe, Text};
pub use project::find_root;
pub use report::{Located, Report};
pub use routing::RouteMatch;
pub use wording::nearest;

/// A thread that runs queries needs this much stack for code that is nested up to the limits.
pub const STACK_BYTES: usize = 64 << 20;

/// In the order in which they are looked for.
pub const PATTIES_CONFIGS: [&str; 3] =
    ["patties.config.ts", "patties.config.js", "patties.config.mjs"];
