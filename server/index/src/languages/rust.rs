//! Rust. The arguments of a macro are only tokens, so a name there has no qualifier and is no call.

use agentsmap_syntax::trees::{self, Tree};
use tree_sitter::Node;

use crate::facts::{Imported, Kind};
use crate::language::{Language, Shapes};
use crate::reader::{Reader, children};

/// No real path is longer, and each name in a nested list gets a copy of it.
const MAX_PATH_BYTES: usize = 1000;

pub(super) struct Rust;

impl Language for Rust {
    fn extensions(&self) -> &'static [&'static str] {
        &["rs"]
    }

    fn parse(&self, _extension: &str, text: &str) -> Option<Tree> {
        trees::by_grammar(text, tree_sitter_rust::LANGUAGE)
    }

    fn shapes(&self) -> &'static Shapes {
        &Shapes {
            members: &[
                ("field_expression", "value", "field"),
                ("scoped_identifier", "path", "name"),
                ("scoped_type_identifier", "path", "name"),
            ],
            calls: &[
                ("call_expression", "function"),
                ("generic_function", "function"),
                ("macro_invocation", "macro"),
            ],
            strings: &["string_content"],
            introducers: &[
                "const",
                "enum",
                "fn",
                "macro_rules!",
                "static",
                "struct",
                "trait",
                "type",
            ],
        }
    }

    fn read<'a>(&self, node: Node<'a>, reader: &mut Reader<'a>) {
        match node.kind() {
            "function_item" | "function_signature_item" => {
                let is_method = matches!(reader.kind_above(2), "impl_item" | "trait_item");
                reader.define(node, if is_method { Kind::Method } else { Kind::Function });
            }
            "associated_type" | "enum_item" | "struct_item" | "trait_item" | "type_item"
            | "union_item" => reader.define(node, Kind::Type),
            "const_item" | "static_item" => reader.define(node, Kind::Variable),
            "enum_variant" => reader.define(node, Kind::Variant),
            "field_declaration" => reader.define(node, Kind::Field),
            "macro_definition" => reader.define(node, Kind::Macro),
            "mod_item" => reader.define(node, Kind::Module),
            "impl_item" => {
                let inner = |it: &Node<'a>| {
                    it.child_by_field_name("type").or(it.child_by_field_name("name"))
                };
                if let Some(owner) = std::iter::successors(Some(node), inner).last() {
                    reader.enter(owner, node);
                }
            }
            "use_declaration" => imports(node, reader),
            _ => {}
        }
    }
}

/// Records one import for each run of names from the same module.
fn imports(declaration: Node, reader: &mut Reader) {
    let mut found: Vec<(String, Vec<Imported>)> = Vec::new();
    let argument = declaration.child_by_field_name("argument");
    let mut pending = Vec::from_iter(argument.map(|it| (String::new(), it)));
    while let Some((prefix, node)) = pending.pop() {
        let joined = |path: Option<Node>| {
            let parts = [prefix.as_str(), path.map_or("", |it| reader.text(it))];
            Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join("::")
        };
        let (path, alias) = match node.kind() {
            _ if prefix.len() > MAX_PATH_BYTES => {
                reader.outline.is_partial = true;
                continue;
            }
            "use_list" => {
                pending.extend(children(node).into_iter().rev().map(|it| (prefix.clone(), it)));
                continue;
            }
            "scoped_use_list" => {
                let prefix = joined(node.child_by_field_name("path"));
                pending.extend(node.child_by_field_name("list").map(|it| (prefix, it)));
                continue;
            }
            "use_as_clause" => {
                (joined(node.child_by_field_name("path")), node.child_by_field_name("alias"))
            }
            _ => (joined(Some(node)), None),
        };
        let path = path.strip_suffix("::self").unwrap_or(&path);
        let (module, name) = match path.rsplit_once("::") {
            Some((module, name)) => (module, Some(name)),
            None => (path, alias.map(|_| "*")),
        };
        let name = name.map(|name| reader.imported(name, alias, node));
        match found.last_mut().filter(|(last, _)| last == module) {
            Some((_, names)) => names.extend(name),
            None => found.push((module.to_owned(), Vec::from_iter(name))),
        }
    }
    found.into_iter().for_each(|(module, names)| reader.import(&module, names, declaration));
}
