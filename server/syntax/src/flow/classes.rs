//! Classes, with their members and decorators.

use tree_sitter::Node;

use super::facts::{Class, ClassMember};
use super::recorder::{Frame, Recorder};
use crate::facts::Expr;
use crate::scopes::parameters;
use crate::tree::{Syntax, is_accessor};

impl<'t> Recorder<'_, 't> {
    pub(super) fn class(&mut self, frame: &Frame<'t>) {
        let node = frame.node;
        // The decorators before `export` belong to the export statement in the tree.
        let export = self.ancestors.last().map(|parent| parent.node);
        let export = export.filter(|parent| parent.kind() == "export_statement");
        let written: Vec<Node> = export.into_iter().chain([node]).flat_map(Syntax::parts).collect();
        let extends = node
            .child_of_kind("class_heritage")
            .and_then(|heritage| heritage.child_of_kind("extends_clause")?.field("value"));

        // A method's decorators are its earlier siblings, and a field's are its children.
        let parts = node.field("body").map(Syntax::parts).unwrap_or_default();
        let members = parts.split_inclusive(|part| part.kind() != "decorator");
        let class = Class {
            name: node.field("name").and_then(|name| self.extractor.source.key(name)),
            decorators: self.decorators(&written, frame),
            extends: extends.map(|base| self.extractor.expression(base, &frame.scope)),
            members: members.filter_map(|nodes| self.member(nodes, frame)).collect(),
            context: frame.context,
            at: self.extractor.span(node.field("name").unwrap_or(node).byte_range()),
        };
        self.flow.classes.push(class);
    }

    /// `nodes` holds any decorators that stand before the member, and then the member.
    fn member(&mut self, nodes: &[Node<'t>], class: &Frame<'t>) -> Option<ClassMember> {
        let (source, node) = (self.extractor.source, *nodes.last()?);
        let value = match node.kind() {
            "method_definition" => Some(node).filter(|method| !is_accessor(*method)),
            "public_field_definition" => node.field("value"),
            _ => return None,
        };
        let key = node.field("name")?;
        let name = source.key(key)?;
        let mut parameter_decorators = Vec::new();
        for (position, parameter) in (0..).zip(parameters(node)) {
            let decorators = self.decorators(&parameter.parts(), class);
            parameter_decorators.extend(decorators.into_iter().map(|it| (position, it)));
        }
        Some(ClassMember {
            name,
            is_static: node.child_of_kind("static").is_some(),
            decorators: self.decorators(&[nodes, &node.parts()].concat(), class),
            parameter_decorators,
            value: value.map(|value| self.extractor.expression(value, &class.scope)),
            annotation: self.extractor.annotation_of(node),
            doc: source.doc_before(nodes[0].start_byte()),
            at: self.extractor.span(key.byte_range()),
        })
    }

    fn decorators(&mut self, nodes: &[Node<'t>], class: &Frame<'t>) -> Vec<Expr> {
        let decorators = nodes.iter().filter(|node| node.kind() == "decorator");
        let values = decorators.filter_map(|decorator| decorator.first_part());
        values.map(|value| self.extractor.expression(value, &class.scope)).collect()
    }
}
