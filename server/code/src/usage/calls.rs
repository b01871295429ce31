//! The imported functions that a handler calls.

use std::collections::BTreeSet;

use agentsmap_syntax::{BodyId, Call, CallId, CallSite, Expr, ExprKind, Origin};

use super::decisions;
use super::facts::{Outcome, Usage, Use};
use super::methods::Run;
use crate::definition::Definition;

/// How deep a handler is followed into the other functions of its file.
const MAX_HELPERS: usize = 3;

/// The calls and the tests of one function.
pub(super) fn of(run: Run<'_>) -> Usage {
    let (mut calls, mut bodies) = (Vec::new(), vec![run.body]);
    gather(run, true, &mut bodies, 0, &mut calls);
    let tests = bodies.iter().filter_map(|it| decisions::of(run.db, run.file).tests.get(it));
    let tests: BTreeSet<&String> = tests.flatten().collect();
    let tests = tests.into_iter().map(|it| Use::test(it)).collect();
    Usage { calls, tests, is_whole: !run.flow.is_partial, ..Usage::default() }
}

/// Whether the function hands its request to one that is picked as it runs, as `all[key](request)`
/// does. That one may be the real handler, with wrappers of its own.
pub(super) fn passes_request_on(run: Run<'_>) -> bool {
    let is_picked = |callee: &Expr| match &callee.kind {
        ExprKind::Index(..) | ExprKind::Operation(..) => true,
        ExprKind::Local(id) => match &run.flow[*id].origin {
            Origin::Value(value) => {
                run.flow[*id].mutated || !matches!(value.kind, ExprKind::Function(_))
            }
            // A handler's own parameter, such as `next`, is the framework's.
            Origin::Parameter { .. } => !run.flow.is_within(run.flow[*id].context, run.body),
            _ => true,
        },
        _ => false,
    };
    run.flow.calls_within(run.body).map(CallSite::call).any(|call| {
        is_picked(&call.callee) && call.arguments.iter().any(|it| position_of(run, it) == Some(0))
    })
}

fn gather(
    run: Run<'_>,
    is_routine: bool,
    seen: &mut Vec<BodyId>,
    depth: usize,
    calls: &mut Vec<Use>,
) {
    for (id, site, is_certain) in run.calls() {
        let ExprKind::Call(call) = &site.expr.kind else { continue };
        let gets_request = inputs(call).any(|it| position_of(run, it) == Some(0));
        let is_routine = is_routine && is_certain;
        let outcome = match decisions::of(run.db, run.file).outcomes[id.0 as usize] {
            Outcome::Dropped if !is_routine => Outcome::Used,
            outcome => outcome,
        };
        let plain = Definition::of(run.db, run.file, &call.callee);
        let own = plain.as_ref().filter(|it| it.1.file() == Some(run.file));
        if let Some(Origin::Value(value)) =
            own.and_then(|it| Some(&run.flow.top_level(&it.0)?.origin))
            && let ExprKind::Function(helper) = &value.kind
        {
            if let Some(body) = helper.body.filter(|it| depth < MAX_HELPERS && !seen.contains(it)) {
                seen.push(body);
                gather(Run { body, method: None, ..run }, is_routine, seen, depth + 1, calls);
            }
            continue;
        }
        // Of the file's constants and of objects, only one that gets the request counts, since it may
        // hold a wrapped handler.
        let is_imported = plain.is_some() && own.is_none();
        let holder = || match &call.callee.kind {
            ExprKind::Member(object, _) => Definition::of(run.db, run.file, object),
            _ => None,
        };
        let Some(named) = plain.or_else(holder).filter(|_| is_imported || gets_request) else {
            continue;
        };
        let takes_constants = inputs(call).all(is_constant);
        let is_direct = is_imported && depth == 0;
        let is_routine = is_routine
            && is_imported
            && is_own_step(run, id, site)
            && (takes_constants || takes_request(run, call));
        let outcome = if is_imported { outcome } else { Outcome::Used };
        match calls.iter_mut().find(|earlier| earlier.definition == named.1) {
            Some(earlier) => {
                earlier.is_routine |= is_routine;
                earlier.gets_request |= gets_request;
                earlier.is_direct |= is_direct;
                earlier.takes_constants &= takes_constants;
                earlier.outcome = earlier.outcome.max(outcome);
            }
            None => calls.push(Use {
                is_direct,
                is_routine,
                gets_request,
                takes_function: is_imported && is_certain && takes_function(call),
                takes_constants,
                outcome,
                ..Use::new(named, &call.arguments)
            }),
        }
    }
}

/// Whether the call does more than make an argument or the response. One that is returned counts if
/// a part of the handler runs inside it.
fn is_own_step(run: Run<'_>, id: CallId, site: &CallSite) -> bool {
    let is_result = |value: &Expr| value.kind == ExprKind::Result(id);
    let mut returned = run.flow[run.body].exits.iter().filter_map(|exit| exit.value.as_ref());
    let later = run.flow.calls[id.0 as usize + 1..]
        .iter()
        .take_while(|it| run.flow.is_within(it.context, run.body));
    (takes_function(site.call()) || !returned.any(is_result))
        && !later.flat_map(|it| inputs(it.call())).any(is_result)
}

fn takes_request(run: Run<'_>, call: &Call) -> bool {
    let is_of_request = |input: &Expr| {
        let objects = std::iter::successors(Some(input), |it| match &it.kind {
            ExprKind::Member(object, _) => Some(object),
            _ => None,
        });
        objects.last().is_some_and(|start| position_of(run, start).is_some())
    };
    inputs(call).any(is_of_request)
}

fn takes_function(call: &Call) -> bool {
    inputs(call).any(|it| matches!(it.kind, ExprKind::Function(_)))
}

fn is_constant(input: &Expr) -> bool {
    use ExprKind::{Array, Bool, Name, Number, Str};
    matches!(input.kind, Str(_) | Bool(_) | Number | Name(_) | Array(_))
}

/// The arguments, with each object literal replaced by its values.
fn inputs(call: &Call) -> impl Iterator<Item = &Expr> {
    call.arguments.iter().flat_map(|argument| match &argument.kind {
        ExprKind::Object(properties) => properties.iter().map(|it| &it.value).collect(),
        _ => vec![argument],
    })
}

/// Which parameter of the function `expr` is, or is destructured from.
fn position_of(run: Run<'_>, expr: &Expr) -> Option<u32> {
    let ExprKind::Local(id) = expr.kind else { return None };
    match run.flow[id].origin {
        Origin::Parameter { body, position, .. } if body == run.body => Some(position),
        _ => None,
    }
}
