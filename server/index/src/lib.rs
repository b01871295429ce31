//! What each file holds, in any language. Its words come from one pass without a parser, and say
//! which files are worth parsing. Its outline comes from a parser, on demand.

#![deny(clippy::disallowed_methods)]

pub mod corpus;
mod env;
mod facts;
mod filter;
mod language;
mod languages;
pub mod manifests;
mod mentions;
pub mod names;
mod reader;
mod renames;
mod search;
mod test_files;
pub mod vocabulary;

pub use corpus::is_code;
pub use env::is_example as is_env_example;
pub use facts::*;
pub use filter::{Words, words};
pub use languages::{outline, outline_of};
pub use mentions::is_name_part;
pub use renames::successor;
pub use search::{has_phrase, has_word, may_have, speaks_of};
pub use test_files::is_test;
