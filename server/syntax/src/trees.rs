//! Whole trees, for a crate that reads them itself. Every parser must be made here, since this crate
//! sets tree-sitter's allocator and counts its work.

use crate::facts::Dialect;
use crate::readings::without_lone_returns;
use crate::{parser, repair};

pub struct Tree {
    pub nodes: tree_sitter::Tree,
    /// Some of the text was not understood.
    pub is_partial: bool,
}

/// Parses TypeScript or JavaScript, with repairs. `None` if that takes too much work.
pub fn of_script(text: &str, dialect: Dialect) -> Option<Tree> {
    let repaired = repair::parse(&without_lone_returns(text), dialect)?;
    let is_partial = repaired.tree.root_node().has_error() || repaired.blanked_error.is_some();
    Some(Tree { nodes: repaired.tree, is_partial })
}

/// Parses any other language. `None` if that takes too much work.
pub fn by_grammar(text: &str, grammar: impl Into<tree_sitter::Language>) -> Option<Tree> {
    u32::try_from(text.len()).ok()?;
    let nodes = parser::parse_by(grammar.into(), &without_lone_returns(text))?;
    Some(Tree { is_partial: nodes.root_node().has_error(), nodes })
}
