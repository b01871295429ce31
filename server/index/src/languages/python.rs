//! Python.

use agentsmap_syntax::trees::{self, Tree};
use tree_sitter::Node;

use crate::facts::Kind;
use crate::language::{Language, Shapes};
use crate::reader::{Reader, children};

pub(super) struct Python;

impl Language for Python {
    fn extensions(&self) -> &'static [&'static str] {
        &["py", "pyi"]
    }

    fn parse(&self, _extension: &str, text: &str) -> Option<Tree> {
        trees::by_grammar(text, tree_sitter_python::LANGUAGE)
    }

    fn shapes(&self) -> &'static Shapes {
        &Shapes {
            members: &[("attribute", "object", "attribute")],
            calls: &[("call", "function")],
            strings: &["string_content"],
            introducers: &["class", "def"],
        }
    }

    fn read<'a>(&self, node: Node<'a>, reader: &mut Reader<'a>) {
        match node.kind() {
            "class_definition" => reader.define(node, Kind::Type),
            "function_definition" if scope(reader) == Some("class_definition") => {
                reader.define(node, Kind::Method);
            }
            "function_definition" => reader.define(node, Kind::Function),
            "assignment" => {
                let kind = match scope(reader) {
                    None => Kind::Variable,
                    Some("class_definition") => Kind::Field,
                    Some(_) => return,
                };
                let Some(left) = node.child_by_field_name("left") else { return };
                let names = if left.kind() == "pattern_list" { children(left) } else { vec![left] };
                names.into_iter().for_each(|name| reader.define_as(name, node, kind));
            }
            "type_alias_statement" => {
                let mut parts = std::iter::successors(Some(node), |it| it.named_child(0));
                if let Some(name) = parts.find(|it| it.kind() == "identifier") {
                    reader.define_as(name, node, Kind::Type);
                }
            }
            "import_statement" => {
                for (module, alias) in names(node) {
                    let names = alias.map(|it| reader.imported("*", alias, it));
                    reader.import(reader.text(module), Vec::from_iter(names), node);
                }
            }
            "import_from_statement" => {
                let Some(module) = node.child_by_field_name("module_name") else { return };
                let star = children(node).into_iter().find(|it| it.kind() == "wildcard_import");
                let names = names(node).into_iter().chain(star.map(|it| (it, None)));
                let names = names.map(|(it, alias)| reader.imported(reader.text(it), alias, it));
                reader.import(reader.text(module), names.collect(), node);
            }
            _ => {}
        }
    }
}

/// The kind of the nearest function or class around the present node.
fn scope<'a>(reader: &Reader<'a>) -> Option<&'a str> {
    let mut kinds = reader.around.iter().rev().map(|it| it.kind());
    kinds.find(|kind| matches!(*kind, "class_definition" | "function_definition"))
}

/// What a statement imports, each with its alias.
fn names(statement: Node<'_>) -> Vec<(Node<'_>, Option<Node<'_>>)> {
    let mut cursor = statement.walk();
    let names = statement.children_by_field_name("name", &mut cursor);
    names
        .map(|it| (it.child_by_field_name("name").unwrap_or(it), it.child_by_field_name("alias")))
        .collect()
}
