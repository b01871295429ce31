//! Expressions, as far as they can be known without running them.

use std::ops::Range;
use std::rc::Rc;

use tree_sitter::Node;

use crate::extractor::Extractor;
use crate::patterns::Bound;
use crate::scopes::{Declared, Meaning, Scope};
use crate::strings::decode;
use crate::tree::{Syntax, has_operator, is_accessor};
use crate::{ArrayItem, Call, Detail, Expr, ExprKind, Key, Operator, Property};

/// An expression with more parts is data, and becomes `Unknown`.
const MAX_PARTS: usize = 4000;

impl<'t> Extractor<'t> {
    pub fn expression(&mut self, node: Node<'t>, scope: &Rc<Scope<'t>>) -> Expr {
        let node = node.unwrapped();
        let checkpoint = self.checkpoint();
        let mut kind =
            self.nested(|this| this.expression_kind(node, scope)).unwrap_or(ExprKind::Unknown);
        if self.spans_since(checkpoint) > MAX_PARTS {
            self.roll_back(checkpoint);
            kind = ExprKind::Unknown;
        }
        self.located(kind, node)
    }

    fn expression_kind(&mut self, node: Node<'t>, scope: &Rc<Scope<'t>>) -> ExprKind {
        let is_flow = self.detail == Detail::Flow;
        let kind = match node.kind() {
            "object" => self.object(node, scope),
            _ if node.is_broken() => Some(ExprKind::Broken),
            "call_expression" | "new_expression" if is_flow => {
                self.links().calls.get(&node.id()).copied().map(ExprKind::Result)
            }
            "this" if is_flow => Some(ExprKind::This),
            "import" if is_flow => Some(ExprKind::Name("import".to_owned())),
            _ if is_flow && let Some(operator) = operator(node) => {
                let operands = node.parts().into_iter().map(|part| self.expression(part, scope));
                Some(ExprKind::Operation(operator, operands.collect()))
            }
            "identifier" | "shorthand_property_identifier" => self.name(node, scope),
            "member_expression" | "subscript_expression" => self.member(node, scope),
            "template_string" => self.template(node, scope),
            "binary_expression" => self.sum(node, scope),
            "array" => self.array(node, scope),
            "call_expression" | "new_expression" => self.call(node, scope),
            "class" | "class_declaration" | "abstract_class_declaration" => self.class(node),
            _ if node.is_function() => self.function(node, scope),
            _ => self.literal(node),
        };
        kind.unwrap_or_else(|| if node.has_error() { ExprKind::Broken } else { ExprKind::Unknown })
    }

    fn literal(&self, node: Node<'t>) -> Option<ExprKind> {
        Some(match node.kind() {
            "string" => ExprKind::Str(self.source.string(node)?),
            "number" if self.source.of(node).ends_with('n') => ExprKind::BigInt,
            "number" => ExprKind::Number,
            "true" => ExprKind::Bool(true),
            "false" => ExprKind::Bool(false),
            "null" | "undefined" => ExprKind::Nothing,
            "unary_expression" if has_operator(node, "-") || has_operator(node, "+") => self
                .literal(node.field("argument").filter(|argument| argument.kind() == "number")?)?,
            _ => return None,
        })
    }

    fn name(&mut self, node: Node<'t>, scope: &Rc<Scope<'t>>) -> Option<ExprKind> {
        let name = self.source.of(node);
        match scope.resolve(name) {
            Some((local, home)) if !home.is_top_level() && self.detail == Detail::Flow => {
                let start = local.id.0?;
                Some(ExprKind::Local(self.links().variable(start..start + name.len())))
            }
            Some((local, home)) if !home.is_top_level() => {
                if self.inlining.contains(&local.id) {
                    return None;
                }
                self.inlining.push(local.id);
                let value = self.inline(name, local, home);
                self.inlining.pop();
                value
            }
            // A repair turns `import("x")` into an identifier.
            _ if name.ends_with(')') => None,
            _ => Some(ExprKind::Name(name.to_owned())),
        }
    }

    fn inline(
        &mut self,
        name: &str,
        local: &Declared<'t>,
        home: &Rc<Scope<'t>>,
    ) -> Option<ExprKind> {
        let (statement, value, bound) = match &local.meaning {
            Meaning::Function(node) if self.may_repeat(*node) => {
                return Some(self.expression(*node, home).kind);
            }
            Meaning::Variable { statement, value, bound, is_const: true } => {
                (statement, *value, bound)
            }
            _ => return None,
        };
        let is_stale = self.mutated.contains(&local.id) && !value.unwrapped().is_function();
        if is_stale || !self.may_repeat(value) {
            return None;
        }
        let mut kind = self.destructured(value, bound, home).kind;
        if let ExprKind::Function(function) = &mut kind {
            function.name.get_or_insert_with(|| name.to_owned());
            function.doc =
                function.doc.take().or_else(|| self.source.doc_before(statement.start_byte()));
        }
        Some(kind)
    }

    /// The part of `value` that a pattern gives to one name.
    pub fn destructured(
        &mut self,
        value: Node<'t>,
        bound: &Bound<'t>,
        scope: &Rc<Scope<'t>>,
    ) -> Expr {
        match &bound.path {
            Some(path) if path.is_empty() || self.may_repeat(value) => match bound.default {
                None => self.members(value, path, bound.name, scope),
                Some(default) if self.detail == Detail::Flow => {
                    let both = [
                        self.members(value, path, bound.name, scope),
                        self.expression(default, scope),
                    ];
                    self.located(ExprKind::Operation(Operator::Coalesce, both.into()), bound.name)
                }
                Some(_) => self.located(ExprKind::Unknown, bound.name),
            },
            _ => self.located(ExprKind::Unknown, bound.name),
        }
    }

    fn members(
        &mut self,
        value: Node<'t>,
        path: &[String],
        name: Node<'t>,
        scope: &Rc<Scope<'t>>,
    ) -> Expr {
        let Some((key, rest)) = path.split_last() else { return self.expression(value, scope) };
        let object = self.nested(|this| Box::new(this.members(value, rest, name, scope)));
        self.located(
            object.map_or(ExprKind::Unknown, |object| ExprKind::Member(object, key.clone())),
            name,
        )
    }

    fn member(&mut self, node: Node<'t>, scope: &Rc<Scope<'t>>) -> Option<ExprKind> {
        let Some((object, key)) = self.source.member_access(node) else {
            let parts = node.field("object").zip(node.field("index"));
            let (object, key) = parts.filter(|_| self.detail == Detail::Flow)?;
            let object = Box::new(self.expression(object, scope));
            return Some(ExprKind::Index(object, Box::new(self.expression(key, scope))));
        };
        let key = self.source.key(key)?;
        Some(ExprKind::Member(Box::new(self.expression(object, scope)), key))
    }

    fn template(&mut self, node: Node<'t>, scope: &Rc<Scope<'t>>) -> Option<ExprKind> {
        if let Some(value) = self.source.string(node) {
            return Some(ExprKind::Str(value));
        }
        let mut substitutions = node.parts();
        substitutions.retain(|part| part.kind() == "template_substitution");
        if substitutions.iter().any(|substitution| substitution.is_broken()) {
            return None;
        }
        let mut parts = Vec::new();
        let mut text_start = node.start_byte() + 1;
        for substitution in substitutions {
            parts.extend(self.template_text(text_start..substitution.start_byte()));
            parts.extend(substitution.first_part().map(|value| self.expression(value, scope)));
            text_start = substitution.end_byte();
        }
        parts.extend(self.template_text(text_start..node.end_byte() - 1));
        Some(ExprKind::Concat(parts))
    }

    fn template_text(&mut self, range: Range<usize>) -> Option<Expr> {
        let raw = self.source.slice(range.clone());
        (!raw.is_empty()).then(|| Expr { kind: ExprKind::Str(decode(raw)), at: self.span(range) })
    }

    fn sum(&mut self, node: Node<'t>, scope: &Rc<Scope<'t>>) -> Option<ExprKind> {
        let mut later_terms = Vec::new();
        let mut first = node;
        while first.kind() == "binary_expression" && has_operator(first, "+") && !first.is_broken()
        {
            later_terms.push(first.field("right")?);
            first = first.field("left")?;
        }
        if later_terms.is_empty() || later_terms.len() > MAX_PARTS {
            return None;
        }
        let mut terms = vec![self.expression(first, scope)];
        for term in later_terms.into_iter().rev() {
            terms.push(self.expression(term, scope));
        }
        Some(ExprKind::Concat(terms))
    }

    fn array(&mut self, node: Node<'t>, scope: &Rc<Scope<'t>>) -> Option<ExprKind> {
        let mut items = Vec::new();
        for part in few_parts(node)? {
            items.push(self.array_item(part, scope));
        }
        Some(ExprKind::Array(items))
    }

    fn array_item(&mut self, node: Node<'t>, scope: &Rc<Scope<'t>>) -> ArrayItem {
        let spread = spread_argument(node);
        ArrayItem {
            value: self.expression(spread.unwrap_or(node), scope),
            spread: spread.is_some(),
            comment: self.source.item_comment(node.byte_range()),
        }
    }

    fn object(&mut self, node: Node<'t>, scope: &Rc<Scope<'t>>) -> Option<ExprKind> {
        if node.has_error() && node.all_children().iter().any(Node::is_missing) {
            return None;
        }
        let mut properties = Vec::new();
        for part in few_parts(node)? {
            properties.push(self.property(part, scope));
            // After a forgotten comma, the error holds the next key.
            if let Some(error) = part.has_error().then(|| part.child_of_kind("ERROR")).flatten() {
                properties.push(self.property(error, scope));
            }
        }
        Some(ExprKind::Object(properties))
    }

    /// An enum is read as the object that it compiles to.
    pub fn enumeration(&mut self, node: Node<'t>, scope: &Rc<Scope<'t>>) -> Expr {
        let kind = node.field("body").and_then(|body| self.object(body, scope));
        self.located(kind.unwrap_or(ExprKind::Unknown), node)
    }

    fn property(&mut self, node: Node<'t>, scope: &Rc<Scope<'t>>) -> Property {
        let key_node = node.field("key").or_else(|| node.field("name")).unwrap_or(node);
        let key = match node.kind() {
            "spread_element" => Key::Spread,
            _ => self
                .source
                .key(key_node)
                .filter(|_| !node.is_error())
                .map_or(Key::Unknown, Key::Name),
        };
        let value = match node.kind() {
            _ if node.is_broken() => Err(ExprKind::Broken),
            "method_definition" if is_accessor(node) => Err(ExprKind::Unknown),
            "method_definition" | "shorthand_property_identifier" => Ok(node),
            "spread_element" => spread_argument(node).ok_or(ExprKind::Broken),
            "pair" | "enum_assignment" => node.field("value").ok_or(ExprKind::Broken),
            // An enum member without a value.
            _ => Err(ExprKind::Number),
        };
        let value = match value {
            Ok(value) => self.expression(value, scope),
            Err(kind) => self.located(kind, node),
        };
        let is_variable = matches!(&key, Key::Name(name) if !name.contains(char::is_lowercase));
        Property {
            comment: is_variable.then(|| self.source.item_comment(node.byte_range())).flatten(),
            key,
            value,
            doc: self.source.doc_before(node.start_byte()),
            at: self.span(key_node.byte_range()),
        }
    }

    pub fn call(&mut self, node: Node<'t>, scope: &Rc<Scope<'t>>) -> Option<ExprKind> {
        let constructor = node.field("constructor");
        let callee = constructor.or_else(|| node.field("function"))?;
        let list = node.field("arguments");
        // The grammar reads `a + f<T>(x)` as a call of `a + f`.
        let is_misread = matches!(callee.kind(), "binary_expression" | "unary_expression");
        if is_misread || list.is_some_and(|list| list.kind() != "arguments" || list.is_broken()) {
            return None;
        }
        let call = Box::new(Call {
            callee: self.expression(callee, scope),
            type_arguments: self.type_arguments_of(node),
            arguments: self.arguments(node, scope),
        });
        Some(if constructor.is_some() { ExprKind::New(call) } else { ExprKind::Call(call) })
    }

    fn arguments(&mut self, call: Node<'t>, scope: &Rc<Scope<'t>>) -> Vec<Expr> {
        let mut arguments = Vec::new();
        for argument in call.field("arguments").map(Syntax::parts).unwrap_or_default() {
            arguments.push(match argument.kind() {
                "spread_element" => self.spread_as_array(argument, scope),
                _ => self.expression(argument, scope),
            });
        }
        arguments
    }

    fn spread_as_array(&mut self, spread: Node<'t>, scope: &Rc<Scope<'t>>) -> Expr {
        let array = self.nested(|this| ExprKind::Array(vec![this.array_item(spread, scope)]));
        self.located(array.unwrap_or(ExprKind::Unknown), spread)
    }

    fn class(&mut self, node: Node<'t>) -> Option<ExprKind> {
        let extends = node
            .child_of_kind("class_heritage")
            .and_then(|heritage| heritage.child_of_kind("extends_clause"));
        Some(ExprKind::Class(extends.and_then(|clause| self.base_class(clause)).map(Box::new)))
    }
}

fn operator(node: Node) -> Option<Operator> {
    Some(match node.kind() {
        "ternary_expression" => Operator::Choice,
        "unary_expression" | "binary_expression" => match node.field("operator")?.kind() {
            "!" => Operator::Not,
            "&&" => Operator::And,
            "||" => Operator::Or,
            "??" => Operator::Coalesce,
            "==" | "===" => Operator::Equal,
            "!=" | "!==" => Operator::Unequal,
            _ => return None,
        },
        _ => return None,
    })
}

fn few_parts(node: Node) -> Option<Vec<Node>> {
    Some(node.parts()).filter(|parts| parts.len() <= MAX_PARTS)
}

fn spread_argument(node: Node) -> Option<Node> {
    (node.kind() == "spread_element").then(|| node.first_part())?
}
