//! Findings in the text that people write around the block. A false alarm is worse than a miss, so
//! each rule reports only what can hardly mean anything else.

#![deny(clippy::disallowed_methods)]

mod anchors;
mod check;
mod claim;
mod claims;
mod commands;
mod conflicts;
mod db;
mod dead;
mod dependencies;
mod documents;
mod fences;
mod generators;
mod hedges;
mod links;
mod lookup;
mod managers;
mod manifests;
mod mentions;
mod modules;
mod names;
mod passages;
mod past;
mod paths;
mod placeholders;
mod plain_paths;
mod routes;
pub mod rules;
mod scopes;
mod sentence;
mod servers;
pub mod shell;
mod silence;
mod trees;
mod versions;
mod written;

pub use check::{MAX_FINDINGS, findings, statement_starts};
pub use commands::{Task, Tasks, Tool};
pub use conflicts::conflicts;
pub use db::Db;
pub use documents::{HOST_FILES, HOST_FOLDERS, instruction_files, is_main_file};
pub use mentions::{definitions_of, files_to_index, name_at, named_definitions};
pub use routes::is_below;
pub use silence::silencer;
