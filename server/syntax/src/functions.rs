//! A function's signature, and the result of one that only builds a value.

use std::rc::Rc;

use tree_sitter::Node;

use crate::extractor::Extractor;
use crate::one_line::OneLine;
use crate::patterns::Entry;
use crate::scopes::{Scope, parameters};
use crate::tree::{Syntax, nested_statements};
use crate::words::find_word;
use crate::{Detail, Expr, ExprKind, Function, Parameter};

impl<'t> Extractor<'t> {
    pub fn function(&mut self, node: Node<'t>, scope: &Rc<Scope<'t>>) -> Option<ExprKind> {
        let mut function = self.signature(node);
        match self.detail {
            Detail::Module => function.result = self.result(node, scope),
            Detail::Flow => function.body = self.links().bodies.get(&node.id()).copied(),
        }
        Some(ExprKind::Function(function))
    }

    fn signature(&mut self, node: Node<'t>) -> Box<Function> {
        let source = self.source;
        let type_parameters = node.field("type_parameters").map(Syntax::parts).unwrap_or_default();
        let returns = node.field("return_type").filter(|annotation| !annotation.has_error());
        Box::new(Function {
            name: node.field("name").and_then(|name| source.key(name)),
            doc: source.doc_before(node.start_byte()),
            directive: node
                .field("body")
                .filter(|body| body.kind() == "statement_block")
                .and_then(|body| source.directive(body)),
            type_parameters: type_parameters
                .iter()
                .filter_map(|parameter| source.key(parameter.field("name")?))
                .collect(),
            parameters: self.parameters(node),
            returns: returns
                .and_then(Syntax::first_part)
                .map(|written| OneLine::new(source, written).of(written)),
            result: None,
            body: None,
        })
    }

    fn parameters(&mut self, function: Node<'t>) -> Vec<Parameter> {
        let nodes = parameters(function);
        let mut parameters: Vec<Parameter> =
            nodes.iter().map(|node| self.parameter(*node)).collect();
        // What the grammar could not attach to a parameter is most likely the rest of its type.
        let Some(list) = function.field("parameters").filter(|list| list.is_broken()) else {
            return parameters;
        };
        for error in
            list.all_children().into_iter().filter(|child| child.is_error() || child.is_missing())
        {
            let annotation = Some(self.broken_type(error));
            let preceding = nodes.partition_point(|node| node.start_byte() < error.start_byte());
            match parameters.get_mut(preceding.saturating_sub(1)) {
                Some(parameter) => parameter.annotation = annotation,
                None => parameters.push(Parameter { annotation, keys: None }),
            }
        }
        parameters
    }

    fn parameter(&mut self, node: Node<'t>) -> Parameter {
        let pattern = node
            .field("pattern")
            .filter(|pattern| pattern.kind() == "object_pattern" && !pattern.is_broken());
        let key = |entry| {
            let entry = Entry::of(entry)?;
            Some((self.source.key(entry.key)?, entry.default.is_some()))
        };
        let keys = pattern.and_then(|pattern| pattern.parts().into_iter().map(key).collect());
        let annotation =
            if node.is_broken() { Some(self.broken_type(node)) } else { self.annotation_of(node) };
        Parameter { annotation, keys }
    }

    fn result(&mut self, function: Node<'t>, scope: &Rc<Scope<'t>>) -> Option<Expr> {
        let body = function.field("body")?;
        let returned = self.only_returned(body)?.unwrapped();
        if !matches!(returned.kind(), "object" | "call_expression" | "identifier") {
            return None;
        }
        let scope = scope.enter(function);
        let scope = if body.kind() == "statement_block" { scope.enter(body) } else { scope };
        let checkpoint = self.checkpoint();
        let result = self.expression(returned, &scope);
        let is_kept = match result.kind {
            ExprKind::Object(_) => true,
            ExprKind::Call(_) | ExprKind::Name(_) => match chain_start(&result) {
                ExprKind::Name(name) => scope.top().sees_top_level(name),
                start => matches!(start, ExprKind::Array(_)),
            },
            _ => false,
        };
        if !is_kept {
            self.roll_back(checkpoint);
        }
        is_kept.then_some(result)
    }

    fn only_returned(&self, body: Node<'t>) -> Option<Node<'t>> {
        if body.kind() != "statement_block" {
            return Some(body);
        }
        let statement =
            body.child_of_kind("return_statement").filter(|statement| !statement.is_broken())?;
        let has_another = find_word(self.source.of(body), "return").nth(1).is_some()
            && nested_statements(body)
                .any(|other| other.kind() == "return_statement" && other != statement);
        statement.first_part().filter(|_| !has_another)
    }
}

fn chain_start(mut link: &Expr) -> &ExprKind {
    loop {
        link = match &link.kind {
            ExprKind::Member(object, _) => object,
            ExprKind::Call(call) | ExprKind::New(call) => &call.callee,
            start => return start,
        };
    }
}
