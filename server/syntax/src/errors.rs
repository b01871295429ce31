//! What a broken tree still says, and what it may have lost.

use std::ops::Range;

use tree_sitter::Node;

use crate::tree::{Source, Syntax};
use crate::words::{find_word, is_line_start};

/// The top-level statements, including any complete ones that the parser put inside an error node.
pub(crate) fn surviving_statements(source: Source<'_>) -> Vec<Node<'_>> {
    let mut statements = Vec::new();
    let mut pending = vec![source.root];
    while let Some(parent) = pending.pop() {
        for node in parent.parts() {
            // An indented declaration is more likely a local of a function that lost its brace.
            let is_top_level = || {
                !parent.is_error()
                    || matches!(node.kind(), "import_statement" | "export_statement")
                    || is_line_start(source.before(node.start_byte()))
            };
            if node.is_error() {
                pending.push(node);
            } else if is_top_level() {
                statements.push(node);
            }
        }
    }
    statements.sort_by_key(Node::start_byte);
    statements
}

pub(crate) fn first_error(root: Node) -> Option<Range<usize>> {
    let mut node = Some(root).filter(Node::has_error)?;
    while let Some(child) = node.all_children().into_iter().find(Node::has_error) {
        node = child;
    }
    // An error node may open with statements that are fine.
    let is_whole = |child: &Node| {
        child.is_comment()
            || child.kind().ends_with("_statement")
            || child.kind().ends_with("_declaration")
    };
    let culprit = node.all_children().into_iter().find(|child| !is_whole(child));
    Some(culprit.unwrap_or(node).start_byte()..node.end_byte())
}

/// Whether the text has an `export` that did not become a statement with all its names.
pub(crate) fn hides_exports(source: Source, statements: &[Node]) -> bool {
    source.root.has_error()
        && find_word(source.text, "export").any(|at| {
            let statement =
                statements.get(statements.partition_point(|node| node.end_byte() <= at));
            match statement.filter(|statement| statement.start_byte() <= at) {
                Some(statement) if statement.start_byte() == at => !has_all_its_names(*statement),
                Some(statement) if !statement.has_error() => false,
                _ => is_keyword(source, at),
            }
        })
}

fn is_keyword(source: Source, at: usize) -> bool {
    source.node_at(at).is_none_or(|token| match token.kind() {
        "comment" => false,
        "export" | "identifier" | "type_identifier" | "ERROR" => true,
        // An open template, tag or object takes the following statements for its content.
        _ => is_line_start(source.before(at)),
    })
}

fn has_all_its_names(statement: Node) -> bool {
    if statement.kind() != "export_statement" || statement.is_broken() {
        return false;
    }
    let is_whole = |node: Option<Node>| node.is_none_or(|node| !node.has_error());
    let Some(declaration) = statement.field("declaration") else {
        return statement.field("value").is_some() || !statement.has_error();
    };
    let has_name = |node: Node| !node.is_broken() && is_whole(node.field("name"));
    match declaration.kind() {
        "lexical_declaration" | "variable_declaration" => {
            !declaration.is_broken() && declaration.parts().into_iter().all(has_name)
        }
        // This is what the grammar makes of a function whose parameters swallowed its body.
        "function_signature" => !declaration.has_error(),
        _ => has_name(declaration),
    }
}
