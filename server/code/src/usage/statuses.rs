//! Where code answers 401 or 403, which HTTP keeps for a request that lacks the right.

use agentsmap_db::File;
use agentsmap_syntax::{Context, Expr, ExprKind, Flow, GuardKind};

use super::results::exits;
use crate::Db;
use crate::definition::Definition;
use crate::source::{flow, span};

#[salsa::tracked]
pub(super) fn denials(db: &dyn Db, file: File) -> Vec<Context> {
    let flow = flow(db, file);
    let calls = flow.calls.iter();
    let arguments =
        calls.flat_map(|site| site.call().arguments.iter().map(|it| (it, site.context)));
    let assigned = flow.assignments.iter().map(|it| (&it.value, it.context));
    let returned = exits(flow).filter_map(|(exit, at)| Some((exit.value.as_ref()?, at)));
    let all = arguments.chain(assigned).chain(returned);
    all.filter(|(value, _)| is_denial(db, file, value)).map(|(_, context)| context).collect()
}

/// Whether the declaration holds such a status, outside the handling of errors.
pub(super) fn is_denied_in(db: &dyn Db, definition: &Definition) -> bool {
    let Some(file) = definition.file() else { return false };
    let flow = flow(db, file);
    let is_own = |it: &&Context| it.owner.is_some_and(|owner| flow[owner].name == definition.name);
    denials(db, file).iter().filter(is_own).any(|it| !is_caught(flow, *it))
}

pub(super) fn is_caught(flow: &Flow, context: Context) -> bool {
    flow.guards_of(context).any(|it| it.kind == GuardKind::Catch)
}

fn is_denial(db: &dyn Db, file: File, value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Number => {
            let text = file.text(db).unwrap_or_default();
            matches!(text.get(span(db, file, value.at)), Some("401" | "403"))
        }
        ExprKind::Object(entries) => entries.iter().any(|it| is_denial(db, file, &it.value)),
        _ => false,
    }
}
