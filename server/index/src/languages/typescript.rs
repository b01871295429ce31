//! TypeScript and JavaScript, and the scripts of components.

use agentsmap_syntax::trees::{self, Tree};
use agentsmap_syntax::{Dialect, embedded};
use tree_sitter::Node;

use crate::facts::{Imported, Kind};
use crate::language::{Language, Shapes};
use crate::reader::{Reader, children};

pub(super) struct TypeScript;

impl Language for TypeScript {
    fn extensions(&self) -> &'static [&'static str] {
        &["astro", "cjs", "cts", "js", "jsx", "mjs", "mts", "svelte", "ts", "tsx", "vue"]
    }

    fn parse(&self, extension: &str, text: &str) -> Option<Tree> {
        match extension {
            "astro" | "svelte" | "vue" => {
                let code = embedded::scripts_of(text, extension == "astro");
                // The markup may use names too, and is not read.
                trees::of_script(&code, Dialect::TypeScript)
                    .map(|it| Tree { is_partial: true, ..it })
            }
            "cts" | "mts" | "ts" => trees::of_script(text, Dialect::TypeScript),
            _ => trees::of_script(text, Dialect::Tsx),
        }
    }

    fn shapes(&self) -> &'static Shapes {
        &Shapes {
            members: &[
                ("member_expression", "object", "property"),
                ("nested_identifier", "object", "property"),
                ("nested_type_identifier", "module", "name"),
            ],
            calls: &[("call_expression", "function"), ("new_expression", "constructor")],
            strings: &["string_fragment"],
            introducers: &[
                "async",
                "class",
                "const",
                "enum",
                "function",
                "interface",
                "let",
                "type",
            ],
        }
    }

    fn read<'a>(&self, node: Node<'a>, reader: &mut Reader<'a>) {
        match node.kind() {
            "function_declaration" | "generator_function_declaration" | "function_signature" => {
                reader.define(node, Kind::Function);
            }
            "abstract_class_declaration"
            | "class_declaration"
            | "enum_declaration"
            | "interface_declaration"
            | "type_alias_declaration" => reader.define(node, Kind::Type),
            "internal_module" | "module" => reader.define(node, Kind::Module),
            // A method of an object literal is most often a callback that a library names.
            "method_definition" if reader.kind_above(1) != "class_body" => {}
            "abstract_method_signature" | "method_definition" | "method_signature" => {
                reader.define(node, Kind::Method);
            }
            "public_field_definition" if holds_function(node) => reader.define(node, Kind::Method),
            "public_field_definition" => reader.define(node, Kind::Field),
            "property_signature"
                if reader.kind_above(1) == "interface_body"
                    || reader.kind_above(2) == "type_alias_declaration" =>
            {
                reader.define(node, Kind::Field);
            }
            "enum_assignment" => reader.define(node, Kind::Variant),
            "property_identifier" if reader.kind_above(1) == "enum_body" => {
                reader.define_as(node, node, Kind::Variant);
            }
            "variable_declarator" => variable(node, reader),
            "import_statement" | "export_statement" => statement(node, reader),
            "call_expression" => load(node, reader),
            _ => {}
        }
    }
}

fn holds_function(node: Node) -> bool {
    let value = node.child_by_field_name("value");
    value.is_some_and(|it| matches!(it.kind(), "arrow_function" | "function_expression"))
}

fn variable(node: Node, reader: &mut Reader) {
    let Some(name) = node.child_by_field_name("name") else { return };
    let value = node.child_by_field_name("value").map_or("", |it| reader.text(it));
    if name.kind() == "object_pattern" && (value == "env" || value.ends_with(".env")) {
        bindings(name).into_iter().for_each(|(key, _)| reader.env_read(key.byte_range()));
    }
    let is_top_level =
        matches!(reader.kind_above(2), "program" | "export_statement" | "ambient_declaration");
    let is_loaded = ["require(", "import(", "await import("].iter().any(|it| value.starts_with(it));
    if !is_top_level || is_loaded {
        return;
    }
    reader.define(node, if holds_function(node) { Kind::Function } else { Kind::Variable });
    // A key that is unpacked under its own name was named by another object.
    for alias in bindings(name).into_iter().filter_map(|(_, alias)| alias) {
        reader.define_as(alias, node, Kind::Variable);
    }
}

/// Each key of an object pattern, with its other name.
fn bindings(pattern: Node<'_>) -> Vec<(Node<'_>, Option<Node<'_>>)> {
    let parts = children(pattern).into_iter().filter_map(|part| match part.kind() {
        "shorthand_property_identifier_pattern" => Some((part, None)),
        "object_assignment_pattern" => Some((part.child_by_field_name("left")?, None)),
        "pair_pattern" => {
            let value = part.child_by_field_name("value")?;
            let alias = value.child_by_field_name("left").unwrap_or(value);
            Some((
                part.child_by_field_name("key")?,
                Some(alias).filter(|it| it.kind() == "identifier"),
            ))
        }
        _ => None,
    });
    parts.collect()
}

/// An `import`, or an `export` from another module.
fn statement(node: Node, reader: &mut Reader) {
    let mut holders = [node].into_iter().chain(node.named_child(0));
    let Some(source) = holders.find_map(|it| it.child_by_field_name("source")) else { return };
    let (mut names, mut pending) = (Vec::new(), vec![node]);
    while let Some(part) = pending.pop() {
        match part.kind() {
            "identifier" => names.push(reader.imported("default", Some(part), part)),
            "namespace_import" | "namespace_export" | "import_require_clause" | "*" => {
                names.push(reader.imported("*", part.named_child(0), part));
            }
            "import_specifier" | "export_specifier" => {
                let name = part.child_by_field_name("name").map_or("", |it| reader.text(it));
                names.push(reader.imported(name, part.child_by_field_name("alias"), part));
            }
            "import_attribute" => {}
            _ => pending.extend(part.children(&mut part.walk())),
        }
    }
    names.reverse();
    reader.import(reader.text(source), names, node);
}

/// A `require("…")` or an `import("…")`.
fn load(call: Node, reader: &mut Reader) {
    let callee = call.child_by_field_name("function").map_or("", |it| reader.text(it));
    if !matches!(callee, "import" | "require") {
        return;
    }
    let source = call.child_by_field_name("arguments").and_then(|it| it.named_child(0));
    let Some(source) = source.filter(|it| it.kind() == "string") else { return };
    let holder = reader.above(if reader.kind_above(1) == "await_expression" { 2 } else { 1 });
    let target = holder.filter(|it| it.kind() == "variable_declarator");
    let names: Vec<Imported> = match target.and_then(|it| it.child_by_field_name("name")) {
        Some(name) if name.kind() == "identifier" => vec![reader.imported("*", Some(name), name)],
        Some(pattern) => {
            let keys = bindings(pattern).into_iter();
            keys.map(|(key, alias)| reader.imported(reader.text(key), alias, key)).collect()
        }
        None => Vec::new(),
    };
    reader.import(reader.text(source), names, call);
}
