//! The conditions under which a file's handlers end early, and the calls that decide them.

use agentsmap_db::File;
use agentsmap_syntax::{BodyId, CallId, Context, Expr, ExprKind, Flow, GuardKind, Origin};
use rustc_hash::FxHashMap;

use super::facts::Outcome;
use super::results::{Fate, Sources, exits, fates};
use super::statuses::{denials, is_caught, is_denied_in};
use crate::Db;
use crate::definition::Definition;
use crate::source::flow;

/// How many variables and members lie between a test and what it tests.
const MAX_STEPS: usize = 12;

#[derive(PartialEq)]
pub(super) struct Decisions {
    /// One for each of [`Flow::calls`].
    pub outcomes: Vec<Outcome>,
    /// What each function tests before it answers 401 or 403. It is empty where that has no name.
    pub tests: FxHashMap<BodyId, Vec<String>>,
}

#[salsa::tracked]
pub(super) fn of(db: &dyn Db, file: File) -> Decisions {
    let (flow, fates) = (flow(db, file), fates(db, file));
    let test_of = |context: Context| match &flow[context.guard?].kind {
        GuardKind::If { test, .. } => Some(test),
        _ => None,
    };
    let callee = |id: CallId| Some(Definition::of(db, file, &flow[id].call().callee)?.1);
    let (mut ending, mut denying) = (Sources::new(flow), Sources::new(flow));
    let mut denials = denials(db, file).clone();
    for (exit, context) in exits(flow) {
        let Some(test) = test_of(context) else { continue };
        ending.add(test);
        if let Some(Expr { kind: ExprKind::Result(id), .. }) = &exit.value
            && callee(*id).is_some_and(|it| is_denied_in(db, &it))
        {
            denials.push(context);
        }
    }
    // A framework's `redirect()` throws, so it ends the handler with no `return`.
    for (id, site) in (0..).map(CallId).zip(&flow.calls) {
        if let Some(test) = test_of(site.context).filter(|_| fates[id.0 as usize] == Fate::Dropped)
            && callee(id).is_some_and(|it| it.file().is_none())
        {
            ending.add(test);
        }
    }
    let mut tests: FxHashMap<BodyId, Vec<String>> = FxHashMap::default();
    for context in denials.into_iter().filter(|it| !is_caught(flow, *it)) {
        let test = test_of(context).inspect(|test| denying.add(test));
        let name = test.map_or(Some(String::new()), |test| subject(flow, test));
        for body in std::iter::successors(context.body, |inner| flow[*inner].context.body) {
            tests.entry(body).or_default().extend(name.clone());
        }
    }
    let outcome = |(id, fate): (CallId, &Fate)| match (ending.has(id), fate) {
        _ if denying.has(id) => Outcome::Denies,
        (true, Fate::Passed) => Outcome::Tested,
        (true, _) => Outcome::Decides,
        (false, Fate::Dropped) => Outcome::Dropped,
        (false, _) => Outcome::Used,
    };
    Decisions { outcomes: (0..).map(CallId).zip(fates).map(outcome).collect(), tests }
}

/// The member of a parameter, or the method, that `test` starts from, as `locals.user` or
/// `auth.api.getSession()`. `None` for a plain call, which is among the handler's calls.
fn subject(flow: &Flow, test: &Expr) -> Option<String> {
    let (mut expr, mut member) = (test, None);
    for _ in 0..MAX_STEPS {
        expr = match &expr.kind {
            ExprKind::Operation(_, operands) if !operands.is_empty() => &operands[0],
            ExprKind::Member(object, name) => {
                member = Some(name);
                object
            }
            ExprKind::Result(id) => match &flow[*id].call().callee {
                Expr { kind: ExprKind::Name(_), .. } => return None,
                callee => {
                    return Some(spelling(flow, callee).map(|it| it + "()").unwrap_or_default());
                }
            },
            ExprKind::Local(id) => match (&flow[*id].origin, member) {
                (Origin::Value(value), _) => value,
                (Origin::Parameter { .. }, Some(member)) => {
                    return Some(format!("{}.{member}", flow[*id].name));
                }
                _ => break,
            },
            _ => break,
        };
    }
    Some(String::new())
}

fn spelling(flow: &Flow, expr: &Expr) -> Option<String> {
    match &expr.kind {
        ExprKind::Name(name) => Some(name.clone()),
        ExprKind::Local(id) => Some(flow[*id].name.clone()),
        ExprKind::Member(object, name) => Some(format!("{}.{name}", spelling(flow, object)?)),
        _ => None,
    }
}
