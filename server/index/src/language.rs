//! What a language must say about its grammar, and the one walk that makes an outline from that.
//!
//! A language matches on kinds of nodes. A tree-sitter query would have to be compiled in each
//! process, which takes longer than to outline the few files that a run needs.

use agentsmap_syntax::trees::Tree;
use tree_sitter::Node;

use crate::facts::Outline;
use crate::reader::Reader;

pub(crate) trait Language: Sync {
    fn extensions(&self) -> &'static [&'static str];

    /// `None` if the text takes too much work.
    fn parse(&self, extension: &str, text: &str) -> Option<Tree>;

    fn shapes(&self) -> &'static Shapes;

    /// Records what `node` itself defines or imports. It is called for each named node, from the top.
    fn read<'a>(&self, node: Node<'a>, reader: &mut Reader<'a>);
}

/// The names that a grammar gives to the nodes which all languages have.
pub(crate) struct Shapes {
    /// Each kind of qualified name, with the fields of its qualifier and of its last name.
    pub members: &'static [(&'static str, &'static str, &'static str)],
    /// Each kind of call, with the field of what it calls.
    pub calls: &'static [(&'static str, &'static str)],
    /// The kinds of the text between a string's quotes.
    pub strings: &'static [&'static str],
    /// A file in which a name follows one of these is parsed first in a search for its definition.
    pub introducers: &'static [&'static str],
}

pub(crate) fn outline(language: &dyn Language, extension: &str, text: &str) -> Outline {
    let Some(tree) = language.parse(extension, text) else {
        return Outline { is_partial: true, ..Outline::default() };
    };
    let mut reader = Reader::new(text, tree.is_partial);
    // The walk does not recurse, since code may be nested to any depth.
    let mut cursor = tree.nodes.walk();
    loop {
        let node = cursor.node();
        if node.is_named() && visit(language, node, &mut reader) && cursor.goto_first_child() {
            reader.around.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return reader.outline;
            }
            reader.around.pop();
        }
    }
}

/// Returns whether the node's children are code.
fn visit<'a>(language: &dyn Language, node: Node<'a>, reader: &mut Reader<'a>) -> bool {
    let (kind, shapes) = (node.kind(), language.shapes());
    if kind.ends_with("comment") {
        reader.outline.comments.push(node.byte_range());
        return false;
    }
    language.read(node, reader);
    if shapes.strings.contains(&kind) {
        reader.try_env_read(node.byte_range());
    } else if kind.contains("identifier") && node.child_count() == 0 {
        let is_at = |parent: Node, field: &str, child: Node| {
            parent.child_by_field_name(field) == Some(child)
        };
        let member = reader.above(1).and_then(|parent| {
            let (_, qualifier, name) = shapes.members.iter().find(|it| it.0 == parent.kind())?;
            is_at(parent, name, node).then(|| (parent, parent.child_by_field_name(qualifier)))
        });
        let (callee, steps) = member.map_or((node, 1), |(whole, _)| (whole, 2));
        let is_call = reader.above(steps).is_some_and(|call| {
            shapes.calls.iter().any(|it| it.0 == call.kind() && is_at(call, it.1, callee))
        });
        reader.record_use(node, member.and_then(|(_, qualifier)| qualifier), is_call);
        reader.try_env_read(node.byte_range());
    }
    true
}
