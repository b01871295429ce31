//! What the body of a handler calls and tests.

use agentsmap_db::File;
use agentsmap_python::module;
use agentsmap_python::syntax::{Argument, Expr, ExprKind, Function, Statement};

use super::names::{Locals, denies};
use crate::Db;
use crate::usage::facts::{Outcome, Usage, Use};

/// The usage of a function of `file`, without its wrappers.
pub fn of_python_function(db: &dyn Db, file: File, function: &Function) -> Usage {
    let parameters = function.parameters.iter().map(|it| it.name.as_str()).collect();
    let usage = Usage { is_whole: !module(db, file).is_partial, ..Usage::default() };
    let mut body = Body { db, locals: Locals::of(file, &function.body, parameters), usage };
    body.read(&function.body, true);
    body.usage
}

struct Body<'a> {
    db: &'a dyn Db,
    locals: Locals<'a>,
    usage: Usage,
}

impl Body<'_> {
    fn read(&mut self, block: &[Statement], is_certain: bool) {
        for statement in block {
            match statement {
                Statement::If { arms, .. } => {
                    for (test, arm) in arms {
                        self.test(test, arm.last(), is_certain);
                    }
                }
                Statement::Expr(it) if is_certain => self.calls_in(it, Outcome::Dropped, true),
                _ => statement
                    .exprs()
                    .into_iter()
                    .for_each(|it| self.calls_in(it, Outcome::Used, is_certain)),
            }
            let runs_first = matches!(statement, Statement::Try { .. } | Statement::With { .. });
            for (position, inner) in statement.blocks().into_iter().enumerate() {
                self.read(inner, is_certain && runs_first && position == 0);
            }
        }
    }

    fn test(&mut self, test: &Expr, last: Option<&Statement>, is_certain: bool) {
        let outcome = match last.filter(|it| is_certain && self.locals.refuses(self.db, it)) {
            Some(exit) if denies(exit) => Outcome::Denies,
            Some(_) => Outcome::Tested,
            None => Outcome::Used,
        };
        self.calls_in(test, outcome, is_certain);
        if outcome == Outcome::Denies && !self.usage.calls.iter().any(|it| it.outcome == outcome) {
            let mut name = None;
            test.walk(&mut |it| name = name.take().or_else(|| it.dotted()));
            self.usage.tests.push(Use::test(&name.unwrap_or_default()));
        }
    }

    fn calls_in(&mut self, whole: &Expr, outcome: Outcome, is_certain: bool) {
        whole.walk(&mut |expr| {
            let ExprKind::Call(callee, arguments) = &expr.kind else { return };
            let Some(named) = self.locals.definition(self.db, callee) else { return };
            let is_inner = outcome == Outcome::Dropped && expr.at != whole.at;
            let outcome = if is_inner { Outcome::Used } else { outcome };
            let is_request = |it: &Argument| {
                it.value.dotted().is_some_and(|it| it.split('.').next() == Some("request"))
            };
            let is_constant = |it: &Argument| {
                matches!(it.value.kind, ExprKind::Str(_) | ExprKind::Int(_) | ExprKind::Bool(_))
            };
            // A package's function, such as one that renders a page, is a step only if it decides.
            let is_own = named.1.file().is_some();
            let is_plain = arguments.iter().all(|it| is_request(it) || is_constant(it));
            let call = Use {
                is_routine: is_certain && is_own && is_plain,
                gets_request: is_own && arguments.iter().any(is_request),
                outcome,
                ..Use::new(named, &[])
            };
            match self.usage.calls.iter_mut().find(|it| it.definition == call.definition) {
                Some(earlier) => earlier.outcome = earlier.outcome.max(outcome),
                None => self.usage.calls.push(call),
            }
        });
    }
}
