//! The branches and loops that decide whether code runs.

use std::rc::Rc;

use tree_sitter::Node;

use super::facts::{Guard, GuardId, GuardKind};
use super::recorder::{Frame, Recorder};
use crate::facts::{Expr, ExprKind};
use crate::scopes::Scope;
use crate::tree::{Syntax, has_operator};

impl<'t> Recorder<'_, 't> {
    /// Puts `frame` under a new guard if its node is a branch or the body of a loop. The test
    /// stands before the branch, so the calls in it are already recorded.
    pub(super) fn guard(
        &mut self,
        parent: Node<'t>,
        field: impl FnOnce() -> Option<&'t str>,
        scope: &Rc<Scope<'t>>,
        frame: &mut Frame<'t>,
    ) {
        if let Some(kind) = self.guard_kind(parent, frame.node, field, scope) {
            let id = GuardId(self.flow.guards.len() as u32);
            self.flow.guards.push(Guard { kind, context: frame.context });
            frame.context.guard = Some(id);
        }
    }

    fn guard_kind(
        &mut self,
        parent: Node<'t>,
        node: Node<'t>,
        field: impl FnOnce() -> Option<&'t str>,
        scope: &Rc<Scope<'t>>,
    ) -> Option<GuardKind> {
        let source = self.extractor.source;
        let may_call = || source.of(node).contains('(');
        let (test, holds) = match parent.kind() {
            kind @ ("if_statement" | "ternary_expression") => {
                let branch = field().filter(|field| *field != "condition")?;
                let test =
                    parent.field("condition").filter(|_| kind == "if_statement" || may_call());
                (test?, branch == "consequence")
            }
            "binary_expression" => {
                field().filter(|field| *field == "right")?;
                let operator =
                    ["&&", "||", "??"].into_iter().find(|it| has_operator(parent, it))?;
                (parent.field("left").filter(|_| may_call())?, operator == "&&")
            }
            _ => return self.other_guard(parent, node, scope),
        };
        Some(GuardKind::If { test: self.repeated(test, scope), holds })
    }

    fn other_guard(
        &mut self,
        parent: Node<'t>,
        node: Node<'t>,
        scope: &Rc<Scope<'t>>,
    ) -> Option<GuardKind> {
        match parent.kind() {
            "for_statement" | "for_in_statement" | "while_statement" | "do_statement"
                if parent.field("body") == Some(node) =>
            {
                let list = parent.field("right").filter(|_| has_operator(parent, "of"));
                Some(GuardKind::Loop(list.map(|list| self.repeated(list, scope))))
            }
            "try_statement" if node.kind() == "catch_clause" => Some(GuardKind::Catch),
            "switch_body" if node.field("body").is_some() => {
                let subject = self.ancestors.iter().nth_back(1)?.node.field("value")?;
                let earlier =
                    std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
                let mut cases: Vec<Node> = earlier
                    .filter(|case| !case.is_comment())
                    .take_while(|case| case.field("body").is_none())
                    .collect();
                cases.reverse();
                cases.push(node);
                let label = |case: Node<'t>| Some(self.repeated(case.field("value")?, scope));
                let labels = cases.into_iter().map(label).collect();
                Some(GuardKind::Case { subject: self.repeated(subject, scope), labels })
            }
            _ => None,
        }
    }

    /// Reads an expression that several guards share, as the links of `a && b && c` do.
    fn repeated(&mut self, node: Node<'t>, scope: &Rc<Scope<'t>>) -> Expr {
        match self.extractor.may_repeat(node) {
            true => self.extractor.expression(node, scope),
            false => self.extractor.located(ExprKind::Unknown, node),
        }
    }
}
