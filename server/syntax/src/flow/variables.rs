//! The names that a file declares, and where the value of each comes from.

use tree_sitter::Node;

use super::facts::{Context, Origin, Variable};
use super::recorder::{Frame, Recorder};
use crate::facts::VariableId;
use crate::patterns::{Bound, bound_names_with_indices};
use crate::scopes::{DeclarationId, parameters};
use crate::tree::{Syntax, has_operator};

impl<'t> Recorder<'_, 't> {
    /// The variable that a top-level node declares. For a pattern, it is the first one.
    pub(super) fn owner(&mut self, node: Node<'t>) -> Option<VariableId> {
        let name = match node.kind() {
            "variable_declarator" => self.bound(node.field("name")?).first()?.name,
            _ => named_value(node)?.0,
        };
        Some(self.extractor.links().variable(name.byte_range()))
    }

    /// Records the names that the node of `frame` declares.
    pub(super) fn declare(&mut self, frame: &Frame<'t>) -> Option<()> {
        let node = frame.node;
        let outer_scope = self.ancestors.last()?.scope.clone();
        if let Some((name, value)) = named_value(node) {
            let value = self.extractor.expression(value, &outer_scope);
            self.add(name, Origin::Value(value), outer_scope.is_top_level());
        }
        match node.kind() {
            "variable_declarator" => self.declarator(frame)?,
            "for_in_statement" if node.field("kind").is_some() && has_operator(node, "of") => {
                let list = node.field("right")?;
                for Bound { name, path, .. } in self.bound(node.field("left")?) {
                    let Some(path) = path.filter(|_| self.extractor.may_repeat(list)) else {
                        continue;
                    };
                    let list = self.extractor.expression(list, &outer_scope);
                    self.add(name, Origin::Item { list, path }, false);
                }
            }
            _ if node.is_function() => self.parameters(frame)?,
            _ => {}
        }
        Some(())
    }

    fn declarator(&mut self, frame: &Frame<'t>) -> Option<()> {
        let (node, pattern) = (frame.node, frame.node.field("name")?);
        let value = node.field("value").filter(|_| !node.is_broken());
        for bound in self.bound(pattern) {
            let origin = value.map_or(Origin::Unknown, |value| {
                Origin::Value(self.extractor.destructured(value, &bound, &frame.scope))
            });
            let annotation = (bound.name == pattern).then(|| self.extractor.annotation_of(node));
            let doc = self.extractor.source.doc_before(frame.statement_start);
            let variable = self.add(bound.name, origin, frame.scope.is_top_level());
            variable.annotation = annotation.flatten().map(Box::new);
            variable.doc = doc.map(Box::new);
        }
        Some(())
    }

    fn parameters(&mut self, function: &Frame<'t>) -> Option<()> {
        let body = function.context.body?;
        for (position, parameter) in (0..).zip(parameters(function.node)) {
            let pattern = parameter.field("pattern").unwrap_or(parameter);
            for Bound { name, path, default } in self.bound(pattern) {
                let origin = match path {
                    _ if pattern.kind() == "rest_pattern"
                        && pattern.named_child(0) == Some(name) =>
                    {
                        Origin::Rest { body, position }
                    }
                    Some(path) => Origin::Parameter { body, position, path },
                    None => Origin::Unknown,
                };
                let annotation = (name == pattern).then(|| self.extractor.annotation_of(parameter));
                let default = default.or(parameter.field("value").filter(|_| name == pattern));
                let default =
                    default.map(|it| Box::new(self.extractor.expression(it, &function.scope)));
                let variable = self.add(name, origin, false);
                variable.annotation = annotation.flatten().map(Box::new);
                (variable.default, variable.context) = (default, function.context);
            }
        }
        Some(())
    }

    fn bound(&self, pattern: Node<'t>) -> Vec<Bound<'t>> {
        bound_names_with_indices(self.extractor.source, pattern)
    }

    fn add(&mut self, name: Node<'t>, origin: Origin, is_top_level: bool) -> &mut Variable {
        let id = self.extractor.links().variable(name.byte_range());
        let context = self.ancestors.last().map(|parent| parent.context).unwrap_or_default();
        let variable =
            Variable { origin, is_top_level, context, ..self.unknown_variable(name.byte_range()) };
        self.declared.entry(id).insert_entry(variable).into_mut()
    }

    fn unknown_variable(&mut self, name: std::ops::Range<usize>) -> Variable {
        Variable {
            name: self.extractor.source.slice(name.clone()).to_owned(),
            origin: Origin::Unknown,
            default: None,
            context: Context::default(),
            annotation: None,
            doc: None,
            is_top_level: false,
            mutated: false,
            at: self.extractor.span(name),
        }
    }

    /// Moves the variables into the flow, now that every mutation is known.
    pub(super) fn finish_variables(&mut self) {
        for (index, name) in (0..).zip(std::mem::take(&mut self.extractor.links().names)) {
            let mutated = self.extractor.mutated.contains(&DeclarationId::at(name.start));
            let declared = self.declared.remove(&VariableId(index));
            let variable = declared.unwrap_or_else(|| self.unknown_variable(name));
            self.flow.variables.push(Variable { mutated, ..variable });
        }
    }
}

/// The name and the value of a declared function or class, or of `export default <expression>`.
fn named_value(node: Node) -> Option<(Node, Node)> {
    match node.kind() {
        "function_declaration"
        | "generator_function_declaration"
        | "class_declaration"
        | "abstract_class_declaration" => Some((node.field("name")?, node)),
        "export_statement" => {
            let value = node.field("value")?;
            Some((node.child_of_kind("default")?, value))
        }
        _ => None,
    }
}
