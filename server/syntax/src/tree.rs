//! Reads tree-sitter's nodes. Nothing here asks for a parent or a sibling, because tree-sitter finds
//! either by descending from the root.

use std::ops::Range;

use tree_sitter::Node;

use crate::field_ids::field_id;

/// A tree with the text as it was written. The tree may come from a repaired copy with equal offsets.
#[derive(Clone, Copy)]
pub(crate) struct Source<'t> {
    pub text: &'t str,
    pub root: Node<'t>,
}

impl<'t> Source<'t> {
    pub fn of(self, node: Node) -> &'t str {
        self.slice(node.byte_range())
    }

    pub fn slice(self, range: Range<usize>) -> &'t str {
        self.text.get(range).unwrap_or_default()
    }

    pub fn before(self, offset: usize) -> &'t str {
        self.slice(0..offset)
    }

    pub fn after(self, offset: usize) -> &'t str {
        self.slice(offset..self.text.len())
    }

    /// The smallest node that holds the byte.
    pub fn node_at(self, offset: usize) -> Option<Node<'t>> {
        self.root.descendant_for_byte_range(offset, offset + 1)
    }
}

pub(crate) trait Syntax<'t>: Sized {
    fn field(self, name: &str) -> Option<Node<'t>>;
    /// Every child, with punctuation, comments and errors.
    fn all_children(self) -> Vec<Node<'t>>;
    /// The named children, without comments.
    fn parts(self) -> Vec<Node<'t>>;
    fn first_part(self) -> Option<Node<'t>>;
    fn child_of_kind(self, kind: &str) -> Option<Node<'t>>;
    /// Whether the node or one of its direct children is an error.
    fn is_broken(&self) -> bool;
    fn is_comment(&self) -> bool;
    fn is_function(&self) -> bool;
    /// The expression inside parentheses, casts, `!` and `await`.
    fn unwrapped(self) -> Node<'t>;
}

impl<'t> Syntax<'t> for Node<'t> {
    fn field(self, name: &str) -> Option<Node<'t>> {
        self.child_by_field_id(field_id(self, name)?)
    }

    fn all_children(self) -> Vec<Node<'t>> {
        self.children(&mut self.walk()).collect()
    }

    fn parts(self) -> Vec<Node<'t>> {
        let mut children = self.all_children();
        children.retain(|child| child.is_named() && !child.is_comment());
        children
    }

    fn first_part(self) -> Option<Node<'t>> {
        match self.named_child(0)? {
            comment if comment.is_comment() => self.parts().first().copied(),
            first => Some(first),
        }
    }

    fn child_of_kind(self, kind: &str) -> Option<Node<'t>> {
        self.children(&mut self.walk()).find(|child| child.kind() == kind)
    }

    fn is_broken(&self) -> bool {
        let is_fault = |node: Node| node.is_error() || node.is_missing();
        is_fault(*self) || self.has_error() && self.all_children().into_iter().any(is_fault)
    }

    fn is_comment(&self) -> bool {
        self.is_extra() && !self.is_error()
    }

    fn is_function(&self) -> bool {
        matches!(
            self.kind(),
            "arrow_function"
                | "function_declaration"
                | "function_expression"
                | "generator_function"
                | "generator_function_declaration"
                | "method_definition"
        )
    }

    fn unwrapped(mut self) -> Node<'t> {
        loop {
            let inner = match self.kind() {
                // The grammar reads `await f<T>(x)` as `(await f)<T>(x)`, which this also undoes.
                "await_expression"
                | "as_expression"
                | "instantiation_expression"
                | "non_null_expression"
                | "parenthesized_expression"
                | "satisfies_expression" => self.first_part(),
                "type_assertion" => self.parts().pop(),
                _ => None,
            };
            match inner {
                Some(inner) if !self.is_broken() => self = inner,
                _ => return self,
            }
        }
    }
}

/// The statements of a function body at any depth, without those of the functions inside it.
pub(crate) fn nested_statements(body: Node) -> impl Iterator<Item = Node> {
    let mut pending = vec![body];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        let kind = node.kind();
        let holds_statements = match kind {
            "expression_statement" | "return_statement" | "throw_statement" => false,
            "statement_block" | "ERROR" => true,
            _ => {
                kind.ends_with("_statement")
                    || kind.ends_with("_clause")
                    || kind.starts_with("switch_")
            }
        };
        if holds_statements {
            pending.extend(node.parts());
        }
        Some(node)
    })
}

pub(crate) fn has_operator(node: Node, operator: &str) -> bool {
    node.field("operator").is_some_and(|token| token.kind() == operator)
}

/// Whether a method is a getter or a setter.
pub(crate) fn is_accessor(method: Node) -> bool {
    method.all_children().iter().any(|child| matches!(child.kind(), "get" | "set"))
}

/// Whether a node of this kind holds only types, so that nothing in it runs.
pub(crate) fn is_type_level(kind: &str) -> bool {
    matches!(
        kind,
        "ambient_declaration"
            | "implements_clause"
            | "interface_declaration"
            | "type_alias_declaration"
            | "type_annotation"
            | "type_arguments"
            | "type_parameters"
            | "type_predicate_annotation"
    )
}
