//! What a CommonJS module exports.

use tree_sitter::Node;

use super::reader::Reader;
use crate::ExprKind;
use crate::tree::Syntax;
use crate::words::{find_word, last_line};

impl<'t> Reader<'_, 't> {
    pub(super) fn commonjs(&mut self, statements: &[Node<'t>]) {
        let source = self.extractor.source;
        if !self.module.exports.is_empty() {
            return;
        }
        // A second write may stand at any depth, and searching the text is quicker than a walk.
        let is_use = |at: &usize| {
            let line = last_line(source.before(*at));
            (line.ends_with("module.") || source.after(*at).starts_with("exports."))
                && !line.trim_start().starts_with(['/', '*'])
        };
        let uses = find_word(source.text, "exports").filter(is_use).count();
        if uses == 0 {
            return;
        }
        let assigned = statements.iter().find_map(|statement| {
            let assignment =
                statement.first_part().filter(|it| it.kind() == "assignment_expression")?;
            (source.of(assignment.field("left")?) == "module.exports")
                .then(|| assignment.field("right"))?
        });
        self.module.commonjs = Some(match assigned {
            Some(value) if uses == 1 => self.extractor.expression(value, self.scope),
            _ => self.extractor.located(ExprKind::Unknown, source.root),
        });
    }
}
