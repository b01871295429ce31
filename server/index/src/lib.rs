//! What each file holds, in any language. Its words come from one pass without a parser, and say
//! which files are worth parsing.

#![deny(clippy::disallowed_methods)]

mod filter;
mod search;

pub use filter::{Words, words};
pub use search::{has_phrase, has_word, may_have};
