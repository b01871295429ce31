//! Go.

use agentsmap_syntax::trees::{self, Tree};
use tree_sitter::Node;

use crate::facts::Kind;
use crate::language::{Language, Shapes};
use crate::mentions::is_name_part;
use crate::reader::Reader;

pub(super) struct Go;

impl Language for Go {
    fn extensions(&self) -> &'static [&'static str] {
        &["go"]
    }

    fn parse(&self, _extension: &str, text: &str) -> Option<Tree> {
        trees::by_grammar(text, tree_sitter_go::LANGUAGE)
    }

    fn shapes(&self) -> &'static Shapes {
        &Shapes {
            members: &[
                ("qualified_type", "package", "name"),
                ("selector_expression", "operand", "field"),
            ],
            calls: &[("call_expression", "function")],
            strings: &["interpreted_string_literal_content", "raw_string_literal_content"],
            introducers: &[")", "const", "func", "type", "var"],
        }
    }

    fn read<'a>(&self, node: Node<'a>, reader: &mut Reader<'a>) {
        match node.kind() {
            "function_declaration" => reader.define(node, Kind::Function),
            "method_declaration" => {
                if let Some(owner) = receiver(node) {
                    reader.enter(owner, node);
                }
                reader.define(node, Kind::Method);
            }
            "method_elem" => reader.define(node, Kind::Method),
            "type_alias" | "type_spec" => reader.define(node, Kind::Type),
            "field_declaration" => {
                reader.define(node, Kind::Field);
                env_tag(node, reader);
            }
            "const_spec" | "var_spec"
                if (2..=3).any(|it| reader.kind_above(it) == "source_file") =>
            {
                reader.define(node, Kind::Variable);
            }
            "import_spec" => {
                let Some(path) = node.child_by_field_name("path") else { return };
                let name = node.child_by_field_name("name").filter(|it| reader.text(*it) != "_");
                let alias = name.filter(|it| it.kind() != "dot");
                let names = name.map(|it| reader.imported("*", alias, it));
                reader.import(reader.text(path), Vec::from_iter(names), node);
            }
            _ => {}
        }
    }
}

/// The name of the type that a method belongs to.
fn receiver(method: Node<'_>) -> Option<Node<'_>> {
    let parameter = method.child_by_field_name("receiver")?.named_child(0)?;
    std::iter::successors(parameter.child_by_field_name("type"), |it| it.named_child(0))
        .find(|it| it.kind() == "type_identifier")
}

/// A field with the tag `env:"NAME"` is filled from that variable.
fn env_tag(field: Node, reader: &mut Reader) {
    let Some(tag) = field.child_by_field_name("tag") else { return };
    let Some((_, rest)) = reader.text(tag).split_once("env:\"") else { return };
    let after = rest.trim_start_matches(is_name_part);
    reader.try_env_read(tag.end_byte() - rest.len()..tag.end_byte() - after.len());
}
