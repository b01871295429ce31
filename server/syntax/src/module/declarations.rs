//! Top-level variables, functions, classes and types.

use std::collections::HashMap;

use tree_sitter::Node;

use super::reader::Reader;
use crate::extractor::Extractor;
use crate::patterns::bound_names;
use crate::tree::Syntax;
use crate::{Binding, Doc, Expr, ExprKind, Type, TypeDeclaration};

pub(super) struct DeclaredName<'t> {
    pub name: Node<'t>,
    pub type_only: bool,
}

impl<'t> Reader<'_, 't> {
    /// Records what `node` declares. `statement` is the node itself, or the export around it.
    pub(super) fn declare(&mut self, node: Node<'t>, statement: Node<'t>) -> Vec<DeclaredName<'t>> {
        let source = self.extractor.source;
        let node = without_statement(node);
        let doc = || source.doc_before(statement.start_byte());
        match node.kind() {
            "lexical_declaration" | "variable_declaration" => return self.variables(node, doc()),
            "ambient_declaration" => return self.ambient(node),
            _ => {}
        }
        let Some(name) = declared_name(node) else { return Vec::new() };
        let mut type_only = false;
        match node.kind() {
            "interface_declaration" | "type_alias_declaration" => {
                self.types(node);
                type_only = true;
            }
            "function_signature" => {
                self.pending_docs.extend(doc().map(|doc| (source.of(name), doc)))
            }
            kind => {
                let value = match kind {
                    "enum_declaration" => self.extractor.enumeration(node, self.scope),
                    "internal_module" | "module" | "import_alias" => {
                        self.types(node);
                        self.extractor.located(ExprKind::Unknown, name)
                    }
                    _ => self.extractor.expression(node, self.scope),
                };
                self.bind(name, node, doc(), None, value);
            }
        }
        vec![DeclaredName { name, type_only }]
    }

    fn variables(
        &mut self,
        declaration: Node<'t>,
        mut statement_doc: Option<Doc>,
    ) -> Vec<DeclaredName<'t>> {
        let source = self.extractor.source;
        let mut names = Vec::new();
        let parts = declaration.parts();
        for (index, &declarator) in parts.iter().enumerate() {
            let Some(pattern) = declarator.field("name") else { continue };
            let doc = source.doc_before(declarator.start_byte()).or(statement_doc.take());
            let is_broken =
                declarator.is_broken() || parts.get(index + 1).is_some_and(Node::is_error);
            for bound in bound_names(source, pattern) {
                let annotation = (bound.name == pattern)
                    .then(|| self.extractor.annotation_of(declarator))
                    .flatten();
                let value = match declarator.field("value") {
                    _ if is_broken => self.extractor.located(ExprKind::Broken, declarator),
                    Some(value) => self.extractor.destructured(value, &bound, self.scope),
                    None => self.extractor.located(ExprKind::Unknown, bound.name),
                };
                let doc = source.doc_before(bound.name.start_byte()).or_else(|| doc.clone());
                self.bind(bound.name, declarator, doc, annotation, value);
                names.push(DeclaredName { name: bound.name, type_only: false });
            }
        }
        names
    }

    fn ambient(&mut self, node: Node<'t>) -> Vec<DeclaredName<'t>> {
        let source = self.extractor.source;
        let Some(inner) = node.first_part() else { return Vec::new() };
        self.types(inner);
        let names: Vec<Node> = match inner.kind() {
            "lexical_declaration" | "variable_declaration" => {
                let patterns =
                    inner.parts().into_iter().filter_map(|declarator| declarator.field("name"));
                patterns
                    .flat_map(|pattern| bound_names(source, pattern))
                    .map(|bound| bound.name)
                    .collect()
            }
            _ => declared_name(inner).into_iter().collect(),
        };
        self.ambient.extend(names.iter().map(|name| source.of(*name)));
        names.into_iter().map(|name| DeclaredName { name, type_only: true }).collect()
    }

    fn types(&mut self, node: Node<'t>) {
        collect_types(self.extractor, node, "", &mut self.module.types);
    }

    pub(super) fn bind_default(&mut self, statement: Node<'t>, keyword: Node<'t>, value: Node<'t>) {
        let value = match statement.is_broken() {
            true => self.extractor.located(ExprKind::Broken, value),
            false => self.extractor.expression(value, self.scope),
        };
        let doc = self.extractor.source.doc_before(statement.start_byte());
        self.bind(keyword, statement, doc, None, value);
    }

    fn bind(
        &mut self,
        name: Node<'t>,
        extent: Node<'t>,
        doc: Option<Doc>,
        annotation: Option<Type>,
        mut value: Expr,
    ) {
        let at = self.extractor.span(name.byte_range());
        let name = self.extractor.source.of(name).to_owned();
        let mutated = self
            .scope
            .resolve(&name)
            .is_some_and(|(declared, _)| self.extractor.mutated.contains(&declared.id));
        // `export` stands between a function and its comment.
        if let ExprKind::Function(function) = &mut value.kind
            && extent.kind() != "variable_declarator"
        {
            function.doc = function.doc.take().or_else(|| doc.clone());
        }
        self.owners.0.push((extent.byte_range(), name.clone()));
        self.module.bindings.push(Binding { name, doc, annotation, value, mutated, at });
    }

    pub(super) fn attach_pending_docs(&mut self) {
        // The list is reversed, so that the first comment for a name wins.
        let mut docs: HashMap<&str, Doc> = self.pending_docs.drain(..).rev().collect();
        for binding in self.module.bindings.iter_mut().filter(|binding| binding.doc.is_none()) {
            binding.doc = docs.remove(binding.name.as_str());
        }
    }
}

fn collect_types<'t>(
    extractor: &mut Extractor<'t>,
    node: Node<'t>,
    prefix: &str,
    types: &mut Vec<TypeDeclaration>,
) {
    let mut node = without_statement(node.field("declaration").unwrap_or(node));
    if node.kind() == "ambient_declaration" {
        node = node.first_part().unwrap_or(node);
    }
    let Some(name) = node.field("name").filter(|name| name.kind() != "string") else { return };
    let name = format!("{prefix}{}", extractor.source.of(name));
    match node.kind() {
        "interface_declaration" | "type_alias_declaration" => {
            types.extend(extractor.type_declaration(node, name))
        }
        "internal_module" | "module" => {
            let prefix = name + ".";
            for member in node.field("body").map(Syntax::parts).unwrap_or_default() {
                extractor.nested(|extractor| collect_types(extractor, member, &prefix, types));
            }
        }
        _ => {}
    }
}

/// Unwraps a namespace, which the grammar takes for an expression statement.
fn without_statement(node: Node) -> Node {
    let inner = (node.kind() == "expression_statement").then(|| node.first_part()).flatten();
    inner.filter(|inner| inner.kind() == "internal_module").unwrap_or(node)
}

fn declared_name(node: Node) -> Option<Node> {
    let mut name = match node.kind() {
        "import_alias" => node.first_part()?,
        "function_signature" | "internal_module" | "module" => node.field("name")?,
        kind if kind.ends_with("_declaration") => node.field("name")?,
        _ => return None,
    };
    // `namespace A.B` declares `A`.
    while let Some(outer) = name.field("object") {
        name = outer;
    }
    (name.kind() != "string" && !name.is_missing()).then_some(name)
}
