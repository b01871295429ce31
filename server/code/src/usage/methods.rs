//! Which parts of a function run for a request of one method, by its tests of `request.method`.

use agentsmap_db::File;
use agentsmap_protocol::Method;
use agentsmap_syntax::{
    BodyId, CallId, CallSite, Context, Expr, ExprKind, Flow, Guard, GuardKind, Key, Operator,
    Origin,
};

use crate::Db;
use crate::lookup::{Lookup, Value};
use crate::source::{flow, span};

/// No handler tests for this method, so it shows what happens to those that a handler does not name.
const ANOTHER_METHOD: &str = "?";

/// One request's way through a function.
#[derive(Clone, Copy)]
pub(super) struct Run<'db> {
    pub db: &'db dyn Db,
    pub file: File,
    pub flow: &'db Flow,
    pub body: BodyId,
    /// `None` leaves every test of the method open.
    pub method: Option<&'static str>,
}

impl<'db> Run<'db> {
    pub fn new(db: &'db dyn Db, (file, body): (File, BodyId), method: Option<Method>) -> Self {
        Self { db, file, flow: flow(db, file), body, method: method.map(Method::as_str) }
    }

    /// The methods that the function has code of their own for, if it refuses all others.
    pub fn served_methods(self) -> Option<Vec<Method>> {
        let other = Self { method: Some(ANOTHER_METHOD), ..self };
        let (shared_calls, shared_exits) = (other.calls(), other.exits());
        let has_own_code = |method: &Method| {
            let run = Self { method: Some(method.as_str()), ..self };
            run.calls()
                .iter()
                .any(|call| shared_calls.binary_search_by_key(&call.0, |it| it.0).is_err())
                || run.exits().iter().any(|exit| shared_exits.binary_search(exit).is_err())
        };
        let is_refused = !self.flow.is_partial && (shared_calls.is_empty() || other.is_refused());
        let served: Vec<Method> = Method::STANDARD.into_iter().filter(has_own_code).collect();
        (is_refused && !served.is_empty()).then_some(served)
    }

    /// Each call that may run, and whether it stands outside all branches that remain open.
    pub fn calls(self) -> Vec<(CallId, &'db CallSite, bool)> {
        let end = self.last_exit().map(|index| self.flow[self.body].exits[index].next_call);
        let sites = self.flow.call_ids_within(self.body).map(|id| (id, &self.flow[id]));
        let reached =
            sites.filter_map(|(id, site)| {
                // An exit inside `try` does not keep its `catch` from running.
                let is_caught =
                    || self.flow.guards_of(site.context).any(|it| it.kind == GuardKind::Catch);
                let runs = self.runs(site.context);
                (runs != Some(false) && (end.is_none_or(|end| id < end) || is_caught()))
                    .then_some((id, site, runs == Some(true)))
            });
        reached.collect()
    }

    /// The positions of the exits that may be taken.
    fn exits(self) -> Vec<usize> {
        let end = self.last_exit().map_or(self.flow[self.body].exits.len(), |last| last + 1);
        (0..end).filter(|index| self.takes_exit(*index) != Some(false)).collect()
    }

    /// The first exit that is certain to be taken if it is reached.
    fn last_exit(self) -> Option<usize> {
        (0..self.flow[self.body].exits.len()).find(|index| self.takes_exit(*index) == Some(true))
    }

    fn takes_exit(self, index: usize) -> Option<bool> {
        let guard = self.flow[self.body].exits[index].guard;
        self.runs(Context { owner: None, body: Some(self.body), guard })
    }

    /// Whether the status is certain to be 405, or another client error because of the method.
    fn is_refused(self) -> bool {
        let refuses = |value: &Expr, context: Context| {
            let text = self.file.text(self.db).unwrap_or_default();
            let number =
                (value.kind == ExprKind::Number).then(|| span(self.db, self.file, value.at));
            match number.and_then(|range| text.get(range)?.parse::<u16>().ok()) {
                Some(405) => true,
                Some(400..500) => context.guard.is_some(),
                _ => false,
            }
        };
        let certain = self.calls().into_iter().filter(|call| call.2);
        let in_calls = certain.map(|call| call.1).any(|site| {
            site.call().arguments.iter().any(|argument| match &argument.kind {
                ExprKind::Object(properties) => properties.iter().any(|it| {
                    matches!(&it.key, Key::Name(key) if key == "status")
                        && refuses(&it.value, site.context)
                }),
                _ => refuses(argument, site.context),
            })
        });
        in_calls
            || self.flow.assignments.iter().any(|it| {
                it.context.body == Some(self.body)
                    && self.runs(it.context) == Some(true)
                    && refuses(&it.value, it.context)
            })
    }

    /// Whether the branches around some code let it run. `None` if that is open.
    fn runs(self, context: Context) -> Option<bool> {
        if context.body != Some(self.body) {
            // Whether a function inside this one is ever called is not known.
            return self.runs(self.flow[context.body?].context).filter(|runs| !runs);
        }
        all(self.flow.guards_of(context).map(|guard| self.passes(guard)))
    }

    fn passes(self, guard: &'db Guard) -> Option<bool> {
        self.method?;
        let names_it = |guard: &'db Guard| match &guard.kind {
            GuardKind::Case { subject, labels } if self.is_method(subject) => {
                let differs = labels.iter().flatten().map(|label| Some(!self.is_named_by(label)?));
                all(differs).map(|differs| !differs)
            }
            _ => Some(false),
        };
        match &guard.kind {
            GuardKind::If { test, holds } => self.truth(test).map(|truth| truth == *holds),
            GuardKind::Case { subject, labels } if self.is_method(subject) => {
                if names_it(guard)? || !labels.contains(&None) {
                    return names_it(guard);
                }
                let cases = self.flow.guards.iter().filter(|other| other.context == guard.context);
                all(cases.map(|case| Some(!names_it(case)?)))
            }
            _ => None,
        }
    }

    fn truth(self, test: &'db Expr) -> Option<bool> {
        match &self.constant(test).kind {
            ExprKind::Operation(operator, operands) => match (operator, &operands[..]) {
                (Operator::Not, [operand]) => Some(!self.part_of_test(operand)?),
                (Operator::And, _) => all(operands.iter().map(|it| self.part_of_test(it))),
                (Operator::Or, _) => {
                    Some(!all(operands.iter().map(|it| Some(!self.part_of_test(it)?)))?)
                }
                (Operator::Equal | Operator::Unequal, [left, right]) => {
                    let sides = [(left, right), (right, left)];
                    let (_, name) = sides.into_iter().find(|side| self.is_method(side.0))?;
                    Some(self.is_named_by(name)? == (*operator == Operator::Equal))
                }
                _ => None,
            },
            ExprKind::Result(id) => {
                let call = self.flow[*id].call();
                let ExprKind::Member(list, name) = &call.callee.kind else { return None };
                if name != "includes" || !self.is_method(call.arguments.first()?) {
                    return None;
                }
                let lookup = Lookup::new(self.db, self.file);
                let items = lookup.items(Value::new(self.file, list)).known()?;
                let differs = |value| Some(lookup.string(value).known()? != self.method?);
                Some(!all(items.iter().map(|item| differs(item.value)))?)
            }
            _ => None,
        }
    }

    /// Only a whole test is followed into a variable, so that variables cannot lead round in a circle.
    fn part_of_test(self, operand: &'db Expr) -> Option<bool> {
        if matches!(operand.kind, ExprKind::Local(_)) { None } else { self.truth(operand) }
    }

    fn is_named_by(self, name: &'db Expr) -> Option<bool> {
        let name = Lookup::new(self.db, self.file).string(Value::new(self.file, name)).known()?;
        Some(name == self.method?)
    }

    /// Whether `expr` is the `method` of the function's first parameter.
    fn is_method(self, expr: &'db Expr) -> bool {
        let is_request = |expr: &Expr, keys: &[&str]| {
            matches!(expr.kind, ExprKind::Local(id) if matches!(&self.flow[id].origin,
                Origin::Parameter { body, position: 0, path } if *body == self.body && path == keys))
        };
        let mut value = self.constant(expr);
        // `request.method || ""` only satisfies the type checker.
        if let ExprKind::Operation(Operator::Or | Operator::Coalesce, operands) = &value.kind {
            value = operands.first().unwrap_or(value);
        }
        matches!(&value.kind, ExprKind::Member(object, key) if key == "method" && is_request(object, &[]))
            || is_request(value, &["method"])
    }

    /// The value of a local constant. Any other expression stays as it is.
    fn constant(self, expr: &'db Expr) -> &'db Expr {
        match expr.kind {
            ExprKind::Local(id) if !self.flow[id].mutated => match &self.flow[id].origin {
                Origin::Value(value) => value,
                _ => expr,
            },
            _ => expr,
        }
    }
}

/// "And" for truths that may be open.
fn all(truths: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(true);
    for truth in truths {
        match truth {
            Some(false) => return Some(false),
            None => result = None,
            Some(true) => {}
        }
    }
    result
}
