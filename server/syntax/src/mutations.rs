//! Which variables change after their declaration.

use std::rc::Rc;

use tree_sitter::Node;

use crate::patterns::bound_names;
use crate::scopes::{DeclarationId, Scope};
use crate::tree::{Source, Syntax, has_operator};

pub(crate) const MUTATING_METHODS: &[&str] = &[
    "add",
    "clear",
    "copyWithin",
    "delete",
    "fill",
    "pop",
    "push",
    "reverse",
    "set",
    "shift",
    "sort",
    "splice",
    "unshift",
];

/// The expression or pattern that the node changes.
pub(crate) fn target<'t>(source: Source<'t>, node: Node<'t>) -> Option<Node<'t>> {
    match node.kind() {
        "assignment_expression" | "augmented_assignment_expression" => node.field("left"),
        "update_expression" => node.field("argument"),
        "unary_expression" if has_operator(node, "delete") => node.field("argument"),
        "call_expression" => {
            let (object, method) = source.member_access(node.field("function")?.unwrapped())?;
            match (source.of(object), source.of(method)) {
                ("Object", "assign") => node.field("arguments")?.first_part(),
                (_, method) => MUTATING_METHODS.contains(&method).then_some(object),
            }
        }
        _ => None,
    }
}

/// The variables that a target is, or is a member of.
pub(crate) fn declarations<'t>(
    source: Source<'t>,
    target: Node<'t>,
    scope: &Rc<Scope<'t>>,
) -> Vec<DeclarationId> {
    let mut root = target.unwrapped();
    while let Some(object) = root.field("object") {
        root = object.unwrapped();
    }
    bound_names(source, root)
        .iter()
        .filter_map(|bound| Some(scope.resolve(source.of(bound.name))?.0.id))
        .collect()
}
