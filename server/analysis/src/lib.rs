//! The salsa database: from file contents to facts, findings and the text of the manifest.
//!
//! It is synchronous and does no I/O: a [`Host`] supplies each input when a query first needs it.

#![deny(clippy::disallowed_methods)]

pub mod audit;
mod broken_rules;
mod change;
mod conventions;
mod database;
mod documents;
mod extent;
mod guide;
mod host;
pub mod ide;
mod prefetch;
mod report;
mod rewriting;
mod root;
mod rules;
mod served;
#[cfg(test)]
mod tests;
pub mod wrapping;

pub use agentsmap_db::history;
pub use agentsmap_db::project::Mode;
pub use agentsmap_db::{
    Checkout, Content, Entry, FileSystem, Kind, Listing, MAX_FILE_BYTES, Probe, is_installed,
};
pub use agentsmap_frameworks::evaluation::{Answer, Evaluation, Wanted};
pub use agentsmap_frameworks::routing::RouteMatch;
pub use agentsmap_frameworks::{Generator, all_markers, signatures, titles};
pub use agentsmap_manifest::{Output, Plan, typed};
pub use agentsmap_syntax::{Detail, Dialect, Parsed, parse};
pub use change::Generated;
pub use conventions::{Convention, Guard};
pub use database::{Database, Inputs};
pub use extent::Extent;
pub use guide::Guide;
pub use host::Host;
pub use prefetch::STACK_BYTES;
pub use report::{Located, Report, new_findings};
pub use root::find_root;
