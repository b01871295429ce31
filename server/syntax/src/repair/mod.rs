//! Parses, and parses again with patches if that gave errors.
//!
//! A patch keeps the length of the text, so every node's range still applies to the original.

mod attempt;
mod bodies;
mod containment;
mod gaps;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::Range;

use tree_sitter::Tree;

use self::attempt::Attempt;
use crate::Dialect;
use crate::budget::Budget;
use crate::parser::parse_bytes;

#[derive(Clone)]
pub(crate) struct Repaired {
    pub tree: Tree,
    /// The first error that the tree does not show, because the body around it was blanked.
    pub blanked_error: Option<Range<usize>>,
}

/// Gives `None` if the text takes too much work, or is too long for 32-bit offsets.
pub(crate) fn parse(text: &str, dialect: Dialect) -> Option<Repaired> {
    // A file's second reading mostly comes soon after its first, and then needs no parsing.
    const KEPT: usize = 4;
    thread_local! {
        static RECENT: RefCell<VecDeque<(String, Dialect, Repaired)>> = RefCell::default();
    }
    RECENT.with_borrow_mut(|recent| {
        if let Some((.., known)) = recent.iter().find(|it| it.0 == text && it.1 == dialect) {
            return Some(known.clone());
        }
        let repaired = parse_anew(text, dialect)?;
        recent.truncate(KEPT - 1);
        recent.push_front((text.to_owned(), dialect, repaired.clone()));
        Some(repaired)
    })
}

fn parse_anew(text: &str, dialect: Dialect) -> Option<Repaired> {
    u32::try_from(text.len()).ok()?;
    let budget = Budget::start(text);
    let mut tree = parse_bytes(text.as_bytes(), dialect, budget)?;
    let mut blanked_error = None;
    if tree.root_node().has_error() {
        let mut attempt = Attempt { bytes: text.into(), tree, dialect, budget };
        attempt.apply(gaps::patches(text, dialect));
        if attempt.tree.root_node().has_error() {
            blanked_error = containment::contain_errors(&mut attempt);
        }
        tree = attempt.tree;
    }
    (!budget.is_spent()).then_some(Repaired { tree, blanked_error })
}
