//! Turns TypeScript and JavaScript into small owned facts. It knows nothing of salsa, of other
//! files, or of any library.
//!
//! A file has two readings. [`parse`] gives its [`Module`]: `repair` makes a tree of the text,
//! `module` reads the top-level statements, and `scan` finds the few facts that may stand at any
//! depth. [`parse_flow`] gives its [`Flow`], which holds every call, variable, branch and class.
//! A flow is larger and changes with most edits, so it is read only for the files that need it.

#![deny(clippy::disallowed_methods)]

mod budget;
mod comments;
mod directives;
pub mod embedded;
mod errors;
mod expressions;
mod extractor;
mod facts;
mod fallbacks;
mod field_ids;
mod flow;
mod functions;
mod loads;
pub mod markup;
mod module;
mod mutations;
mod one_line;
mod parser;
mod patterns;
mod readings;
mod repair;
mod scan;
mod scopes;
mod strings;
mod tree;
pub mod trees;
mod types;
mod words;

pub use budget::UNLIMITED_BYTES;
pub use facts::*;
pub use flow::facts::*;
pub use loads::{plain_exports, plain_loads};
pub use readings::{Parsed, parse, parse_flow};
pub use words::{find_word, imports_end, may_read_env};
