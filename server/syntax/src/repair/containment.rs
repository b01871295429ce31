//! Keeps an error inside its function body.
//!
//! After `f(` or `<div>`, tree-sitter may take the rest of the file for arguments or text. As long
//! as the braces still match, blanking that one body saves everything around it.

use std::ops::Range;

use super::attempt::{Attempt, Patch};
use super::bodies::outermost_bodies;
use crate::errors::first_error;
use crate::parser::parse_bytes;

/// Blanks each body whose error leaks, and returns the first of those errors.
pub(super) fn contain_errors(attempt: &mut Attempt) -> Option<Range<usize>> {
    let root = attempt.tree.root_node();
    let mut errors = Vec::new();
    let mut patches = Vec::new();
    let bodies = outermost_bodies(&attempt.bytes);
    if !attempt.budget.affords_searches(root, bodies.len()) {
        return None;
    }
    for body in bodies {
        let node = root.descendant_for_byte_range(body.start, body.end);
        if node.is_some_and(|node| {
            node.start_byte() == body.start && !node.is_error() && closes_at(node, body.end)
        }) {
            continue;
        }
        let alone = parse_bytes(&attempt.bytes[body.clone()], attempt.dialect, attempt.budget)?;
        if let Some(error) = first_error(alone.root_node()) {
            errors.push(body.start + error.start..body.start + error.end);
            patches.push(Patch::blank(body.start + 1..body.end - 1).only_in(&["statement_block"]));
        }
    }
    let first = attempt.apply(patches).into_iter().next()?;
    errors.into_iter().find(|error| error.start + 1 >= first.range.start)
}

fn closes_at(block: tree_sitter::Node, end: usize) -> bool {
    let mut cursor = block.walk();
    let brace = block.children(&mut cursor).find(|child| child.kind() == "}");
    brace.is_some_and(|brace| !brace.is_missing() && brace.end_byte() == end)
}
