//! Keeps code that no fact can come from away from the parser, which is most of a cold run's cost.
//!
//! What to leave out is guessed from the text. The tree must then bear out every guess, or the whole
//! file is parsed.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use crate::Dialect;
use crate::bodies::outermost_bodies;
use crate::parser::parse_without;
use crate::scan::Hints;
use crate::words::{find_word, first_word, last_line};

enum Gap {
    /// A function's body, with its braces. Those stay.
    Body(Range<usize>),
    /// A whole top-level function that only such bodies name.
    Declaration(Range<usize>),
}

/// A tree without errors, and without the inert code. `None` if there is none, or a guess was wrong.
pub(crate) fn parse(text: &str, dialect: Dialect, hints: &Hints) -> Option<Tree> {
    let mut bodies = outermost_bodies(text.as_bytes());
    bodies.retain(|body| !hints.any_in(body.clone()) && is_inert(&text[body.clone()]));
    if bodies.is_empty() {
        return None;
    }
    let gap = |body: &Range<usize>| match private_declaration(text, body, &bodies) {
        Some(start) => Gap::Declaration(start..body.end),
        None => Gap::Body(body.clone()),
    };
    let gaps: Vec<Gap> = bodies.iter().map(gap).collect();
    let tree = parse_without(text.as_bytes(), gaps.iter().map(Gap::omitted), dialect)?;
    let root = tree.root_node();
    (!root.has_error() && gaps.iter().all(|gap| gap.is_borne_out(root))).then_some(tree)
}

impl Gap {
    fn omitted(&self) -> Range<usize> {
        match self {
            Self::Body(body) => body.start + 1..body.end - 1,
            Self::Declaration(whole) => whole.clone(),
        }
    }

    fn is_borne_out(&self, root: Node) -> bool {
        match self {
            Self::Body(body) => {
                root.descendant_for_byte_range(body.start, body.end).is_some_and(|node| {
                    let is_of_function = node
                        .parent()
                        .is_some_and(|parent| parent.child_by_field_name("body") == Some(node));
                    node.kind() == "statement_block" && node.byte_range() == *body && is_of_function
                })
            }
            // It must lie between two statements.
            Self::Declaration(whole) => root
                .descendant_for_byte_range(whole.start, whole.end)
                .is_none_or(|node| node == root),
        }
    }
}

/// Without a hint, the only facts in a body are its directive and its result: an object, a name or
/// a plain call.
fn is_inert(body: &str) -> bool {
    let may_give_result = |at: usize| {
        let value = body[at + "return".len()..].trim_start();
        let (name, rest) = value.split_at(first_word(value).len());
        match name {
            "" => value.starts_with(['{', '(', '/']),
            "new" | "null" | "true" | "false" | "undefined" => false,
            // It may fold a list of plugins over a config.
            _ if rest.starts_with(".reduce(") => !ends_in_number(rest),
            _ => !rest.trim_start().starts_with(['.', '[', '?']),
        }
    };
    // Code in the first column shows that the braces were mismatched, or that this is a template.
    let is_indented = |line: &str| line.is_empty() || line.starts_with([' ', '\t']) || line == "}";
    !find_word(body, "return").any(may_give_result)
        && !body.contains("use server")
        && !body.contains("use client")
        && body.lines().skip(1).all(is_indented)
        && !body[..body.len() - 1].contains("\n}")
}

/// Whether the call on the first line of `text` has a whole number as its last argument.
fn ends_in_number(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default().trim_end().trim_end_matches(';');
    line.strip_suffix(')')
        .and_then(|arguments| arguments.rsplit_once(','))
        .is_some_and(|(_, last)| last.trim().parse::<u64>().is_ok())
}

/// Where the function of `body` starts, if it is top-level, not exported, and named only in `bodies`.
fn private_declaration(text: &str, body: &Range<usize>, bodies: &[Range<usize>]) -> Option<usize> {
    let header = last_line(&text[..body.start]);
    let start = body.start - header.len();
    let rest = header.strip_prefix("async ").unwrap_or(header).strip_prefix("function ")?;
    let (name, name_at) = (first_word(rest), body.start - rest.len());
    let is_hidden = |at: usize| {
        bodies
            .get(bodies.partition_point(|body| body.end <= at))
            .is_some_and(|body| body.start < at)
    };
    // Nothing may run on into it, or take its doc comment.
    let stands_alone = |before: &str| before.is_empty() || before.ends_with([';', '}']);
    let is_whole = header.matches('(').count() == header.matches(')').count()
        && !header.contains(['/', '`', '=']);
    (!name.is_empty()
        && bodies.len() <= 256
        && is_whole
        && stands_alone(text[..start].trim_end())
        && header.matches("function").count() == 1
        && find_word(text, name).all(|at| at == name_at || is_hidden(at)))
    .then_some(start)
}
