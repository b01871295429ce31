//! Visits every node without recursion. A node is recorded after its children, so that its
//! expressions can refer to the calls and functions inside it.

use std::collections::HashMap;
use std::rc::Rc;

use tree_sitter::Node;

use super::facts::{Assignment, Body, CallSite, Context, EnvLookup, Exit, Flow};
use super::recorder::{Frame, Recorder};
use crate::extractor::Extractor;
use crate::facts::{BodyId, CallId, ExprKind, MAX_DEPTH};
use crate::fallbacks::has_fallback;
use crate::scopes::Scope;
use crate::tree::{Syntax, is_type_level};
use crate::{mutations, scan};

pub(crate) fn read<'t>(extractor: &mut Extractor<'t>, scope: Rc<Scope<'t>>) -> Flow {
    let root = extractor.source.root;
    let top = Frame { node: root, scope, context: Context::default(), statement_start: 0 };
    let mut recorder = Recorder {
        extractor,
        flow: Flow::default(),
        declared: HashMap::new(),
        ancestors: vec![top],
    };
    let mut cursor = root.walk();
    let mut has_node = cursor.goto_first_child();
    while has_node {
        if recorder.enter(cursor.node(), || cursor.field_name()) {
            if cursor.goto_first_child() {
                continue;
            }
            recorder.leave();
        }
        while has_node && !cursor.goto_next_sibling() {
            has_node = cursor.goto_parent() && recorder.ancestors.len() > 1;
            if has_node {
                recorder.leave();
            }
        }
    }
    recorder.finish_variables();
    recorder.flow.is_partial |= recorder.extractor.too_deep;
    recorder.flow.build_tables();
    recorder.flow
}

impl<'t> Recorder<'_, 't> {
    /// Pushes a frame for the node, unless there is nothing to record in it. `field` gives the
    /// node's role in its parent.
    fn enter(&mut self, node: Node<'t>, field: impl FnOnce() -> Option<&'t str>) -> bool {
        let Some(parent) = self.ancestors.last().filter(|_| node.is_named()) else { return false };
        let kind = node.kind();
        if node.child_count() == 0 || kind == "string" || is_type_level(kind) {
            return false;
        }
        let mut frame = Frame { node, scope: parent.scope.enter(node), ..*parent };
        if frame.scope.depth > MAX_DEPTH {
            self.flow.is_partial = true;
            return false;
        }
        let (parent, outer_scope) = (parent.node, parent.scope.clone());
        if kind.ends_with("_statement")
            || kind == "lexical_declaration" && parent.kind() != "export_statement"
        {
            frame.statement_start = node.start_byte();
        }
        if frame.context.owner.is_none() && outer_scope.is_top_level() {
            frame.context.owner = self.owner(node);
        }
        self.guard(parent, field, &outer_scope, &mut frame);
        if node.is_function() {
            let body = BodyId(self.flow.bodies.len() as u32);
            let at = self.extractor.span(node.byte_range());
            self.flow.bodies.push(Body { context: frame.context, exits: Vec::new(), at });
            self.extractor.links().bodies.insert(node.id(), body);
            frame.context = Context { body: Some(body), guard: None, ..frame.context };
        }
        self.ancestors.push(frame);
        true
    }

    fn leave(&mut self) {
        let Some(frame) = self.ancestors.pop() else { return };
        let (node, source) = (frame.node, self.extractor.source);
        if let Some(target) = mutations::target(source, node) {
            self.extractor.mutated.extend(mutations::declarations(source, target, &frame.scope));
        }
        match node.kind() {
            "call_expression" | "new_expression" => self.call(&frame),
            "assignment_expression" => self.assignment(&frame),
            "subscript_expression" | "spread_element" => drop(self.env_lookup(&frame)),
            "return_statement" | "throw_statement" => self.exit(node.first_part(), &frame),
            "class" | "class_declaration" | "abstract_class_declaration" => self.class(&frame),
            "arrow_function" => {
                if let Some(value) = node.field("body").filter(|it| it.kind() != "statement_block")
                {
                    self.exit(Some(value), &frame);
                }
            }
            _ => {}
        }
        self.declare(&frame);
    }

    fn call(&mut self, frame: &Frame<'t>) {
        let (node, source) = (frame.node, self.extractor.source);
        let Some(kind) = self.extractor.call(node, &frame.scope) else { return };
        let around = self.ancestors.iter().rev().map(|frame| frame.node);
        let site = CallSite {
            expr: self.extractor.located(kind, node),
            context: frame.context,
            holder: self.holder(),
            has_fallback: has_fallback(source, node, around),
            comment: source.comment_above(frame.statement_start),
        };
        self.extractor.links().calls.insert(node.id(), CallId(self.flow.calls.len() as u32));
        self.flow.calls.push(site);
    }

    /// The name that holds the value of the node that was just left.
    fn holder(&self) -> Option<String> {
        const PASSING_ON: &[&str] = &[
            "arrow_function",
            "as_expression",
            "await_expression",
            "function_expression",
            "parenthesized_expression",
            "return_statement",
            "satisfies_expression",
            "statement_block",
        ];
        let source = self.extractor.source;
        let mut around = self.ancestors.iter().rev().take(8).map(|frame| frame.node);
        let above = around.find(|node| !PASSING_ON.contains(&node.kind()))?;
        match above.kind() {
            "pair" => source.key(above.field("key")?),
            "variable_declarator" | "function_declaration" => {
                source.key(above.field("name").filter(|name| name.kind() == "identifier")?)
            }
            "export_statement" => Some("default".to_owned()),
            _ => None,
        }
    }

    fn env_lookup(&mut self, frame: &Frame<'t>) -> Option<()> {
        let (node, text) = (frame.node, self.extractor.source);
        let source =
            scan::environment(text, node.field("object").or(node.first_part())?, &frame.scope)?;
        let key = node.field("index");
        let is_written = mutations::target(text, self.ancestors.last()?.node) == Some(node);
        if is_written || key.is_some_and(|key| text.string(key.unwrapped()).is_some()) {
            return None;
        }
        let key = match key {
            Some(key) => self.extractor.expression(key, &frame.scope),
            None => self.extractor.located(ExprKind::Unknown, node),
        };
        let has_fallback = has_fallback(text, node, self.ancestors.iter().rev().map(|it| it.node));
        self.flow.env_lookups.push(EnvLookup { source, key, has_fallback, context: frame.context });
        Some(())
    }

    fn assignment(&mut self, frame: &Frame<'t>) {
        let Some((target, value)) = frame.node.field("left").zip(frame.node.field("right")) else {
            return;
        };
        self.flow.assignments.push(Assignment {
            target: self.extractor.expression(target, &frame.scope),
            value: self.extractor.expression(value, &frame.scope),
            context: frame.context,
            next_call: CallId(self.flow.calls.len() as u32),
        });
    }

    fn exit(&mut self, value: Option<Node<'t>>, frame: &Frame<'t>) {
        let Some(body) = frame.context.body else { return };
        self.flow.bodies[body.0 as usize].exits.push(Exit {
            value: value.map(|value| self.extractor.expression(value, &frame.scope)),
            throws: frame.node.kind() == "throw_statement",
            guard: frame.context.guard,
            next_call: CallId(self.flow.calls.len() as u32),
        });
    }
}
