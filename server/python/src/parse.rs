//! From tree-sitter's tree to [`crate::syntax`].

use std::cell::Cell;

use agentsmap_syntax::trees;
use tree_sitter::Node;

use crate::syntax::{
    Argument, At, Class, Comprehension, Expr, ExprKind, Function, Import, Module, Parameter,
    Spread, Statement,
};

/// What is nested deeper is left out, so that no reader of the facts can overflow its stack.
const MAX_DEPTH: usize = 64;

pub(crate) fn module(text: &str) -> Module {
    let Some(tree) = trees::by_grammar(text, tree_sitter_python::LANGUAGE) else {
        return Module::unread();
    };
    let reader = Reader { text, depth: Cell::new(0), is_cut: Cell::new(false) };
    let body = reader.block(Some(tree.nodes.root_node()));
    Module { body, is_partial: tree.is_partial || reader.is_cut.get() }
}

struct Reader<'a> {
    text: &'a str,
    depth: Cell<usize>,
    is_cut: Cell<bool>,
}

impl Reader<'_> {
    fn nested<T>(&self, read: impl FnOnce() -> Option<T>) -> Option<T> {
        if self.depth.get() >= MAX_DEPTH {
            self.is_cut.set(true);
            return None;
        }
        self.depth.set(self.depth.get() + 1);
        let result = read();
        self.depth.set(self.depth.get() - 1);
        result
    }

    fn text(&self, node: Node<'_>) -> String {
        self.text.get(node.byte_range()).unwrap_or_default().to_owned()
    }

    fn block(&self, node: Option<Node<'_>>) -> Vec<Statement> {
        let all = node.map(children).unwrap_or_default().into_iter();
        all.filter_map(|it| self.nested(|| self.statement(it, Vec::new()))).collect()
    }

    fn body(&self, node: Node<'_>) -> Vec<Statement> {
        self.block(children(node).into_iter().find(|it| it.kind() == "block"))
    }

    fn statement(&self, node: Node<'_>, decorators: Vec<Expr>) -> Option<Statement> {
        let field = |name: &str| node.child_by_field_name(name);
        let first = || children(node).first().map(|it| self.expr(*it));
        let of_kind = |kind| children(node).into_iter().filter(move |it| it.kind() == kind);
        Some(match node.kind() {
            "expression_statement" => self.statement(*children(node).first()?, decorators)?,
            "assignment" => {
                let (mut targets, mut value) = (Vec::new(), Some(node));
                while let Some(link) = value.filter(|it| it.kind() == "assignment") {
                    targets.extend(self.field(link, "left"));
                    value = link.child_by_field_name("right");
                }
                let annotation = self.field(node, "type");
                Statement::Assign { targets, annotation, value: value.map(|it| self.expr(it)) }
            }
            "type_alias_statement" => Statement::Assign {
                targets: vec![self.field(node, "left")?],
                annotation: None,
                value: self.field(node, "right"),
            },
            "augmented_assignment" => Statement::Update {
                target: self.field(node, "left")?,
                operator: self.text(field("operator")?).trim_end_matches('=').to_owned(),
                value: self.field(node, "right")?,
            },
            "import_statement" | "import_from_statement" => Statement::Import(self.imports(node)),
            "decorated_definition" => {
                let all = of_kind("decorator").filter_map(|it| children(it).first().copied());
                self.statement(field("definition")?, all.map(|it| self.expr(it)).collect())?
            }
            "function_definition" => Statement::Function(Box::new(Function {
                name: self.text(field("name")?),
                at: at(field("name")?),
                decorators,
                parameters: self.parameters(node),
                body: self.block(field("body")),
            })),
            "class_definition" => Statement::Class(Box::new(Class {
                name: self.text(field("name")?),
                at: at(field("name")?),
                decorators,
                arguments: field("superclasses").map(|it| self.arguments(it)).unwrap_or_default(),
                body: self.block(field("body")),
            })),
            "if_statement" => {
                let arms = [node].into_iter().chain(of_kind("elif_clause"));
                let arms =
                    arms.filter_map(|it| Some((self.field(it, "condition")?, self.body(it))));
                let otherwise = of_kind("else_clause").flat_map(|it| self.body(it)).collect();
                Statement::If { arms: arms.collect(), otherwise }
            }
            "match_statement" => {
                let arm = |case: Node<'_>| {
                    let subject = self.field(node, "subject").into_iter().collect();
                    (Expr { kind: ExprKind::Other(subject), at: at(case) }, self.body(case))
                };
                let arms = children(field("body")?).into_iter().map(arm).collect();
                Statement::If { arms, otherwise: Vec::new() }
            }
            "for_statement" => Statement::For {
                target: self.field(node, "left")?,
                items: self.field(node, "right")?,
                body: self.body(node),
            },
            "while_statement" => {
                Statement::While { test: self.field(node, "condition")?, body: self.body(node) }
            }
            "try_statement" => {
                let body = [node].into_iter().chain(of_kind("else_clause"));
                Statement::Try {
                    body: body.flat_map(|it| self.body(it)).collect(),
                    handlers: of_kind("except_clause").map(|it| self.body(it)).collect(),
                    finally: of_kind("finally_clause").flat_map(|it| self.body(it)).collect(),
                }
            }
            "with_statement" => {
                let items = of_kind("with_clause").flat_map(children).filter_map(|item| {
                    let value = item.child_by_field_name("value")?;
                    Some(match value.kind() {
                        "as_pattern" => {
                            (self.expr(*children(value).first()?), self.field(value, "alias"))
                        }
                        _ => (self.expr(value), None),
                    })
                });
                Statement::With { items: items.collect(), body: self.body(node) }
            }
            "return_statement" => Statement::Return(first()),
            "raise_statement" => Statement::Raise(first()),
            "assert_statement" => Statement::Assert(first()?),
            "delete_statement" => Statement::Delete(match first()? {
                Expr { kind: ExprKind::List(all), .. } => all,
                one => vec![one],
            }),
            "global_statement" | "nonlocal_statement" => {
                Statement::Outer(children(node).into_iter().map(|it| self.text(it)).collect())
            }
            "break_statement" => Statement::Break,
            "continue_statement" => Statement::Continue,
            "pass_statement" | "future_import_statement" | "string" | "ERROR" => return None,
            _ => Statement::Expr(self.expr(node)),
        })
    }

    fn imports(&self, node: Node<'_>) -> Vec<Import> {
        let from = node.child_by_field_name("module_name").map(|it| self.text(it));
        let star = children(node).into_iter().find(|it| it.kind() == "wildcard_import");
        let mut cursor = node.walk();
        let import = |it: Node<'_>| {
            let name = self.text(it.child_by_field_name("name").unwrap_or(it));
            let alias = it.child_by_field_name("alias").map(|it| self.text(it));
            match from.clone() {
                Some(module) => Import { module, name: Some(name), alias },
                None => Import { module: name, name: None, alias },
            }
        };
        node.children_by_field_name("name", &mut cursor).chain(star).map(import).collect()
    }

    fn parameters(&self, function: Node<'_>) -> Vec<Parameter> {
        let all = function.child_by_field_name("parameters").map(children).unwrap_or_default();
        let parameter = |node: Node<'_>| {
            let name = match node.kind() {
                "typed_parameter" => node.named_child(0)?,
                "keyword_separator" | "positional_separator" => return None,
                _ => node.child_by_field_name("name").unwrap_or(node),
            };
            Some(Parameter {
                name: self.text(name).trim_start_matches('*').to_owned(),
                spread: spread(name),
                annotation: self.field(node, "type"),
                default: self.field(node, "value"),
            })
        };
        all.into_iter().filter_map(parameter).collect()
    }

    fn arguments(&self, node: Node<'_>) -> Vec<Argument> {
        let all = if node.kind() == "argument_list" { children(node) } else { vec![node] };
        let argument = |it: Node<'_>| match it.kind() {
            "keyword_argument" => Some(Argument {
                name: Some(self.text(it.child_by_field_name("name")?)),
                value: self.field(it, "value")?,
            }),
            _ => Some(Argument { name: None, value: self.expr(it) }),
        };
        all.into_iter().filter_map(argument).collect()
    }

    fn field(&self, node: Node<'_>, name: &str) -> Option<Expr> {
        node.child_by_field_name(name).map(|it| self.expr(it))
    }

    fn expr(&self, node: Node<'_>) -> Expr {
        let kind = self.nested(|| self.kind(node)).unwrap_or(ExprKind::Other(Vec::new()));
        Expr { kind, at: at(node) }
    }

    fn kind(&self, node: Node<'_>) -> Option<ExprKind> {
        let field = |name: &str| self.field(node, name).map(Box::new);
        let word = |name: &str| node.child_by_field_name(name).map(|it| self.text(it));
        let all = |nodes: &[Node<'_>]| nodes.iter().map(|it| self.expr(*it)).collect::<Vec<_>>();
        let item = |object: Node<'_>, indices: &[Node<'_>]| {
            let index = match indices {
                [one] => self.expr(*one),
                _ => Expr { kind: ExprKind::List(all(indices)), at: at(node) },
            };
            ExprKind::Item(Box::new(self.expr(object)), Box::new(index))
        };
        let parts = children(node);
        let part = |index: usize| parts.get(index).map(|it| Box::new(self.expr(*it)));
        Some(match node.kind() {
            "none" => ExprKind::None,
            "true" | "false" => ExprKind::Bool(node.kind() == "true"),
            "integer" => ExprKind::Int(self.text(node).replace('_', "").parse().ok()?),
            "identifier" => ExprKind::Name(self.text(node)),
            "string" => self.string(&[node]),
            "concatenated_string" => self.string(&parts),
            "type" | "await" | "parenthesized_expression" | "as_pattern_target" => {
                match parts[..] {
                    [inner] => self.expr(inner).kind,
                    _ => ExprKind::Name(self.text(node)),
                }
            }
            "attribute" => ExprKind::Attribute(field("object")?, word("attribute")?),
            "member_type" => ExprKind::Attribute(part(0)?, self.text(*parts.get(1)?)),
            "subscript" => item(*parts.first()?, &parts[1..]),
            "generic_type" => item(*parts.first()?, &children(*parts.get(1)?)),
            "call" => {
                let arguments = self.arguments(node.child_by_field_name("arguments")?);
                ExprKind::Call(field("function")?, arguments)
            }
            "list" | "tuple" | "set" | "expression_list" | "pattern_list" | "tuple_pattern"
            | "list_pattern" => ExprKind::List(all(&parts)),
            "dictionary" => {
                let entry = |it: &Node<'_>| match it.kind() {
                    "pair" => Some((self.field(*it, "key"), self.field(*it, "value")?)),
                    _ => Some((None, self.expr(*children(*it).first()?))),
                };
                ExprKind::Dict(parts.iter().filter_map(entry).collect())
            }
            _ if spread(node) != Spread::No => ExprKind::Spread(spread(node), part(0)?),
            "binary_operator" | "boolean_operator" => {
                ExprKind::Binary(field("left")?, word("operator")?, field("right")?)
            }
            "union_type" => ExprKind::Binary(part(0)?, "|".to_owned(), part(1)?),
            "comparison_operator" if parts.len() == 2 => {
                let operator = node.child_by_field_name("operators")?.kind().to_owned();
                ExprKind::Binary(part(0)?, operator, part(1)?)
            }
            "not_operator" => ExprKind::Not(field("argument")?),
            "conditional_expression" => {
                ExprKind::Choice(Box::new([*part(1)?, *part(0)?, *part(2)?]))
            }
            "named_expression" => ExprKind::Named(word("name")?, field("value")?),
            "lambda" => ExprKind::Lambda(Box::new(Function {
                name: String::new(),
                at: at(node),
                decorators: Vec::new(),
                parameters: self.parameters(node),
                body: vec![Statement::Return(self.field(node, "body"))],
            })),
            "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension"
            | "generator_expression" => {
                ExprKind::Comprehension(Box::new(self.comprehension(&parts)?))
            }
            _ => ExprKind::Other(all(&parts)),
        })
    }

    fn comprehension(&self, parts: &[Node<'_>]) -> Option<Comprehension> {
        let (&body, clauses) = parts.split_first()?;
        let clause = |it: &Node<'_>| match it.kind() {
            "for_in_clause" => Some((self.field(*it, "left"), self.field(*it, "right")?)),
            _ => Some((None, self.expr(*children(*it).first()?))),
        };
        let (key, value) = match body.kind() {
            "pair" => (self.field(body, "key"), self.field(body, "value")?),
            _ => (None, self.expr(body)),
        };
        Some(Comprehension { key, value, clauses: clauses.iter().filter_map(clause).collect() })
    }

    fn string(&self, strings: &[Node<'_>]) -> ExprKind {
        let mut parts = Vec::new();
        for node in strings.iter().flat_map(|it| children(*it)) {
            let kind = match node.kind() {
                "string_content" => ExprKind::Str(self.unescaped(node)),
                // A conversion or a width changes the text.
                "interpolation" => match children(node)[..] {
                    [value] => self.expr(value).kind,
                    ref all => {
                        ExprKind::Other(all.iter().take(1).map(|it| self.expr(*it)).collect())
                    }
                },
                _ => continue,
            };
            parts.push(Expr { kind, at: at(node) });
        }
        let plain: Option<String> = parts.iter().map(Expr::as_str).collect();
        plain.map_or(ExprKind::Format(parts), ExprKind::Str)
    }

    /// A raw string has no escapes in its tree.
    fn unescaped(&self, content: Node<'_>) -> String {
        let (mut text, mut from) = (String::new(), content.start_byte());
        for escape in children(content) {
            text.push_str(self.text.get(from..escape.start_byte()).unwrap_or_default());
            let written = self.text(escape);
            text.push_str(match written.as_str() {
                "\\n" => "\n",
                "\\t" => "\t",
                "\\\n" | "\\\r\n" => "",
                "\\\\" | "\\'" | "\\\"" | "{{" | "}}" => &written[1..],
                other => other,
            });
            from = escape.end_byte();
        }
        text.push_str(self.text.get(from..content.end_byte()).unwrap_or_default());
        text.replace("\r\n", "\n")
    }
}

fn spread(node: Node<'_>) -> Spread {
    match node.kind() {
        "list_splat" | "list_splat_pattern" => Spread::Items,
        "dictionary_splat" | "dictionary_splat_pattern" => Spread::Entries,
        _ => Spread::No,
    }
}

fn at(node: Node<'_>) -> At {
    At { start: node.start_byte() as u32, end: node.end_byte() as u32 }
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    let mut cursor = node.walk();
    let all = node.named_children(&mut cursor);
    all.filter(|it| !matches!(it.kind(), "comment" | "line_continuation")).collect()
}
