//! Whether code copes with a value that may be undefined.

use tree_sitter::Node;

use crate::tree::{Source, Syntax};

/// `around` gives the ancestors of `read`, innermost first.
pub(crate) fn has_fallback<'t>(
    source: Source<'t>,
    read: Node<'t>,
    mut around: impl Iterator<Item = Node<'t>>,
) -> bool {
    let Some(parent) = around.next() else { return false };
    let tests = |outer: Node, inner: Node| {
        outer.field(if outer.kind() == "switch_statement" { "value" } else { "condition" })
            == Some(inner)
    };
    if tests(parent, read)
        || parent.kind() == "parenthesized_expression"
            && around.next().is_some_and(|outer| tests(outer, parent))
    {
        return true;
    }
    let other = parent.field("right").filter(|right| *right != read);
    match parent.field("operator").map(|operator| source.of(operator)) {
        // An empty string is there only to satisfy the type checker, and a call may throw.
        Some("??" | "||") => other.is_some_and(|it| {
            it.kind() != "call_expression" && source.string(it).is_none_or(|it| !it.is_empty())
        }),
        Some("&&") => other.is_some(),
        Some("==" | "===" | "!=" | "!==") => parent
            .parts()
            .into_iter()
            .any(|side| source.string(side).is_some_and(|it| !it.is_empty())),
        _ => false,
    }
}
