//! The imported functions that a handler calls.

use agentsmap_syntax::{CallId, CallSite, ExprKind, Origin};

use super::facts::Use;
use super::methods::Run;
use crate::definition::Definition;

/// How deep a handler is followed into the other functions of its file.
const MAX_HELPERS: usize = 3;

pub(super) fn of(run: Run<'_>) -> Vec<Use> {
    let mut calls = Vec::new();
    gather(run, true, &mut vec![run.body], 0, &mut calls);
    calls
}

fn gather(
    run: Run<'_>,
    is_routine: bool,
    seen: &mut Vec<agentsmap_syntax::BodyId>,
    depth: usize,
    calls: &mut Vec<Use>,
) {
    for (id, site, is_certain) in run.calls() {
        let ExprKind::Call(call) = &site.expr.kind else { continue };
        let Some(named) = Definition::of(run.db, run.file, &call.callee) else { continue };
        let is_routine = is_routine && is_certain;
        if named.1.file() == Some(run.file) {
            if let Some(Origin::Value(value)) = run.flow.top_level(&named.0).map(|it| &it.origin)
                && let ExprKind::Function(helper) = &value.kind
                && let Some(body) =
                    helper.body.filter(|it| depth < MAX_HELPERS && !seen.contains(it))
            {
                seen.push(body);
                gather(Run { body, method: None, ..run }, is_routine, seen, depth + 1, calls);
            }
            continue;
        }
        let is_routine = is_routine && !builds_response(run, id, site);
        match calls.iter_mut().find(|earlier| earlier.definition == named.1) {
            Some(earlier) => {
                earlier.is_routine |= is_routine;
                earlier.is_direct |= depth == 0;
            }
            None => {
                calls.push(Use {
                    is_direct: depth == 0,
                    is_routine,
                    ..Use::new(named, &call.arguments)
                });
            }
        }
    }
}

/// Whether the call's result is returned, and no part of the handler runs inside the call.
fn builds_response(run: Run<'_>, id: CallId, site: &CallSite) -> bool {
    let is_function = |kind: &ExprKind| matches!(kind, ExprKind::Function(_));
    let takes_function = site.call().arguments.iter().any(|argument| match &argument.kind {
        ExprKind::Object(properties) => properties.iter().any(|it| is_function(&it.value.kind)),
        kind => is_function(kind),
    });
    let mut returned = run.flow[run.body].exits.iter().filter_map(|exit| exit.value.as_ref());
    !takes_function && returned.any(|value| value.kind == ExprKind::Result(id))
}
