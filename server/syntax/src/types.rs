//! Types, as far as their shape can be read without a type checker.

use tree_sitter::Node;

use crate::extractor::Extractor;
use crate::one_line::OneLine;
use crate::tree::Syntax;
use crate::words::{is_name_char, split_import_call};
use crate::{Member, Type, TypeDeclaration, TypeKind};

impl<'t> Extractor<'t> {
    fn type_at(&mut self, node: Node<'t>, line: &OneLine) -> Type {
        let kind = match node.has_error() {
            true => TypeKind::Broken,
            false => {
                self.nested(|this| this.type_kind(node, line)).flatten().unwrap_or(TypeKind::Other)
            }
        };
        Type { text: line.of(node), kind }
    }

    fn type_kind(&mut self, mut node: Node<'t>, line: &OneLine) -> Option<TypeKind> {
        while matches!(node.kind(), "parenthesized_type" | "readonly_type") {
            node = node.first_part()?;
        }
        match node.kind() {
            "object_type" | "interface_body" => Some(self.object_type(node, line)),
            "union_type" => Some(TypeKind::Union(self.operands(node, line))),
            "intersection_type" => Some(TypeKind::Intersection(self.operands(node, line))),
            "array_type" | "tuple_type" => Some(TypeKind::List(
                self.types_at(node.parts().into_iter().filter_map(element_type).collect(), line),
            )),
            "function_type" | "constructor_type" => Some(TypeKind::Function),
            "predefined_type" => Some(TypeKind::Keyword),
            "template_literal_type" => self.source.string(node).map(TypeKind::StringLiteral),
            "literal_type" | "type_identifier"
                if matches!(self.source.of(node), "bigint" | "null" | "undefined") =>
            {
                Some(TypeKind::Keyword)
            }
            "literal_type" => self.source.string(node.first_part()?).map(TypeKind::StringLiteral),
            "generic_type" => {
                self.reference(node.field("name")?, node.field("type_arguments"), line)
            }
            "type_identifier"
            | "nested_type_identifier"
            | "member_expression"
            | "call_expression" => self.reference(node, None, line),
            _ => None,
        }
    }

    fn types_at(&mut self, nodes: Vec<Node<'t>>, line: &OneLine) -> Vec<Type> {
        let mut types = Vec::with_capacity(nodes.len());
        for node in nodes {
            types.push(self.type_at(node, line));
        }
        types
    }

    /// The name is read from the text, where a repaired `import("x")` is still whole.
    fn reference(
        &mut self,
        name: Node<'t>,
        arguments: Option<Node<'t>>,
        line: &OneLine,
    ) -> Option<TypeKind> {
        let name = line.of(name);
        let (specifier, path) = match split_import_call(&name) {
            Some((specifier, rest)) => (Some(specifier.to_owned()), rest),
            None => (None, name.as_str()),
        };
        let path: Vec<String> = path
            .split('.')
            .map(str::trim)
            .filter(|step| !step.is_empty())
            .map(Into::into)
            .collect();
        if path.is_empty() || !path.iter().all(|step| step.chars().all(is_name_char)) {
            return None;
        }
        let arguments = self.types_at(arguments.map(Syntax::parts).unwrap_or_default(), line);
        Some(TypeKind::Reference { specifier, path, arguments })
    }

    fn operands(&mut self, root: Node<'t>, line: &OneLine) -> Vec<Type> {
        let mut operands = Vec::new();
        // The grammar reads `readonly A[] | B` as `readonly (A[] | B)`.
        let mut readonly_start = None;
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            let mut inner = node;
            while let ("parenthesized_type" | "readonly_type", Some(part)) =
                (inner.kind(), inner.first_part())
            {
                inner = part;
            }
            if inner.kind() == root.kind() {
                readonly_start =
                    readonly_start.or((node.kind() == "readonly_type").then(|| node.start_byte()));
                pending.extend(inner.parts().into_iter().rev());
                continue;
            }
            let mut operand = self.type_at(node, line);
            if let Some(start) = readonly_start.take() {
                operand.text = line.between(start..node.end_byte());
            }
            operands.push(operand);
        }
        operands
    }

    fn object_type(&mut self, node: Node<'t>, line: &OneLine) -> TypeKind {
        let mut members = Vec::new();
        let mut open = false;
        let mut is_callable = false;
        for part in node.parts() {
            match part.kind() {
                "call_signature" | "construct_signature" => is_callable = true,
                _ if part.child_of_kind("set").is_some() => {}
                "property_signature" | "method_signature" => match self.type_member(part, line) {
                    Some(member) => members.push(member),
                    // A computed name may be any name.
                    None => open = true,
                },
                _ => open = true,
            }
        }
        if is_callable && members.is_empty() {
            TypeKind::Function
        } else {
            TypeKind::Object { members, open }
        }
    }

    fn type_member(&mut self, node: Node<'t>, line: &OneLine) -> Option<Member> {
        let key = node.field("name")?;
        let name = self.source.key(key)?;
        let written =
            node.field("type").or_else(|| node.field("return_type")).and_then(Syntax::first_part);
        let value = match (node.field("parameters"), written) {
            (Some(parameters), _) if node.child_of_kind("get").is_none() => {
                let start = node.field("type_parameters").unwrap_or(parameters).start_byte();
                let result = written.map_or_else(|| "any".to_owned(), |written| line.of(written));
                let text = format!("{} => {result}", line.between(start..parameters.end_byte()));
                Type { text, kind: TypeKind::Function }
            }
            (_, Some(written)) => self.type_at(written, line),
            (_, None) => Type { text: "any".to_owned(), kind: TypeKind::Keyword },
        };
        Some(Member {
            name,
            value,
            optional: node.child_of_kind("?").is_some(),
            at: self.span(key.byte_range()),
        })
    }

    /// The type after the colon of a variable or parameter.
    pub fn annotation_of(&mut self, owner: Node<'t>) -> Option<Type> {
        let annotation = owner.field("type")?;
        Some(match annotation.first_part() {
            Some(written) if !annotation.is_broken() => {
                self.type_at(written, &OneLine::new(self.source, written))
            }
            _ => self.broken_type(annotation),
        })
    }

    pub fn type_arguments_of(&mut self, call: Node<'t>) -> Vec<Type> {
        match call.field("type_arguments") {
            Some(list) if list.is_broken() => vec![self.broken_type(list)],
            Some(list) => self.types_at(list.parts(), &OneLine::new(self.source, list)),
            None => Vec::new(),
        }
    }

    pub fn base_class(&mut self, extends: Node<'t>) -> Option<Type> {
        let base = extends.field("value")?;
        let line = OneLine::new(self.source, extends);
        let kind = match extends.has_error() {
            true => Some(TypeKind::Broken),
            false => self.reference(base, extends.field("type_arguments"), &line),
        };
        Some(Type {
            text: line.between(base.start_byte()..extends.end_byte()),
            kind: kind.unwrap_or(TypeKind::Other),
        })
    }

    pub fn broken_type(&self, node: Node<'t>) -> Type {
        let text = OneLine::new(self.source, node).of(node);
        Type { text: text.trim_start_matches([':', ' ']).to_owned(), kind: TypeKind::Broken }
    }

    /// An interface or an alias.
    pub fn type_declaration(&mut self, node: Node<'t>, name: String) -> Option<TypeDeclaration> {
        let line = OneLine::new(self.source, node);
        let mut parameters = Vec::new();
        for parameter in node.field("type_parameters").map(Syntax::parts).unwrap_or_default() {
            let Some(name) = parameter.field("name") else { continue };
            let default = parameter.field("value").and_then(Syntax::first_part);
            parameters.push((
                self.source.of(name).to_owned(),
                default.map(|default| self.type_at(default, &line)),
            ));
        }
        let own = node.field("body").or_else(|| node.field("value"))?;
        let value = match node.child_of_kind("extends_type_clause") {
            _ if node.has_error() => Type { text: line.of(own), kind: TypeKind::Broken },
            Some(bases) => {
                let parts = self.types_at(bases.parts().into_iter().chain([own]).collect(), &line);
                let text =
                    parts.iter().map(|part| part.text.as_str()).collect::<Vec<_>>().join(" & ");
                Type { text, kind: TypeKind::Intersection(parts) }
            }
            None => self.type_at(own, &line),
        };
        Some(TypeDeclaration { name, parameters, value })
    }
}

/// The type of a tuple's element, without its label, `?` or `...`.
fn element_type(element: Node) -> Option<Node> {
    match element.kind() {
        "required_parameter" | "optional_parameter" => element.field("type")?.first_part(),
        "optional_type" | "rest_type" => element.first_part(),
        _ => Some(element),
    }
}
