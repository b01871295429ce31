//! Which of a call's arguments is the handler.

use agentsmap_protocol::Method;
use agentsmap_syntax::{Call, Expr, ExprKind, Operator, Origin};

use crate::definition::Definition;
use crate::lookup::{Lookup, Meaning, Value};
use crate::source::flow;

/// What a call that makes a handler is given.
pub(super) enum Given<'db> {
    Handler(Value<'db>),
    /// As in `wrap({ GET: list, POST: create })`.
    Methods(Vec<(Method, Value<'db>)>),
    /// Options that hold functions, of which none is known to be the handler.
    Parts,
    /// Nothing that can be a function.
    Data,
}

pub(super) fn given<'db>(lookup: &Lookup<'db>, outer: Value<'db>, call: &'db Call) -> Given<'db> {
    let direct = || call.arguments.iter().map(|argument| outer.part(argument));
    let is_written_here = |value: &Value<'db>| matches!(value.expr.kind, ExprKind::Function(_));
    let leads_to_one = |value: &Value<'db>| leads_to_function(lookup, *value);
    let may_hide_one = |value: &Value<'db>| may_hide_function(lookup, *value);
    if let Some(handler) = direct().rfind(is_written_here).or_else(|| direct().rfind(leads_to_one))
    {
        return Given::Handler(handler);
    } else if let Some(map) = direct().find_map(|it| by_method(lookup, it)) {
        return map;
    }
    let nested: Vec<_> = direct().flat_map(|it| contents(lookup, it)).collect();
    let nested = || nested.iter().copied();
    // Among several functions in an object of options, none is known to be the handler.
    let only =
        || only(nested().filter(is_written_here)).or_else(|| only(nested().filter(leads_to_one)));
    match only().or_else(|| direct().rfind(may_hide_one)) {
        Some(handler) => Given::Handler(handler),
        _ if nested().any(|it| leads_to_one(&it)) => Given::Parts,
        _ if nested().any(|it| may_hide_one(&it)) && is_in_project(lookup, outer, call) => {
            Given::Parts
        }
        _ => Given::Data,
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The functions among a call's arguments, and in its lists and options.
pub(super) fn functions<'db>(
    lookup: &Lookup<'db>,
    outer: Value<'db>,
    call: &'db Call,
) -> Vec<Value<'db>> {
    let mut all: Vec<_> = call.arguments.iter().map(|argument| outer.part(argument)).collect();
    let mut level = 0..all.len();
    // The second level is for a list in an option, as in `{ use: [a, b] }`.
    for _ in 0..2 {
        let inner: Vec<_> =
            all[level.clone()].iter().flat_map(|it| contents(lookup, *it)).collect();
        all.extend(inner);
        level = level.end..all.len();
    }
    all.retain(|it| leads_to_function(lookup, *it));
    all
}

/// The functions that earlier links of the call's chain are given, as in `client.use(a).run(f)`.
pub(super) fn earlier_functions<'db>(
    lookup: &Lookup<'db>,
    outer: Value<'db>,
    call: &'db Call,
) -> Vec<Value<'db>> {
    let flow = flow(lookup.db, outer.file);
    let links = std::iter::successors(Some(&call.callee), |link| match &link.kind {
        ExprKind::Member(object, _) => Some(object),
        ExprKind::Result(id) => Some(&flow[*id].call().callee),
        _ => None,
    });
    let of_link = |link: &'db Expr| match link.kind {
        ExprKind::Result(id) => functions(lookup, outer, flow[id].call()),
        _ => Vec::new(),
    };
    links.flat_map(of_link).collect()
}

/// The values of an object, or the items of a list.
fn contents<'db>(lookup: &Lookup<'db>, value: Value<'db>) -> Vec<Value<'db>> {
    let Meaning::Value(value) = lookup.follow(value) else { return Vec::new() };
    match &value.expr.kind {
        ExprKind::Object(_) => lookup.entries(value).known.iter().map(|it| it.value).collect(),
        ExprKind::Array(_) => {
            lookup.items(value).known().iter().flatten().map(|it| it.value).collect()
        }
        _ => Vec::new(),
    }
}

/// The handlers of an object that has methods among its keys.
fn by_method<'db>(lookup: &Lookup<'db>, value: Value<'db>) -> Option<Given<'db>> {
    let entries = lookup.entries(value);
    let named = entries.known.iter().filter_map(|it| Some((Method::named(it.name)?, it.value)));
    let map: Vec<_> = named
        .filter(|it| leads_to_function(lookup, it.1) || may_hide_function(lookup, it.1))
        .collect();
    match (map.is_empty(), entries.is_partial) {
        (true, _) => None,
        // What is spread in may add or replace a method, so the whole is a handler that is not known.
        (false, true) => Some(Given::Handler(value)),
        (false, false) => Some(Given::Methods(map)),
    }
}

/// The values among which `a ? b : c`, `a || b` or `a ?? b` chooses. Any other has none.
pub(super) fn alternatives<'db>(value: Value<'db>) -> impl Iterator<Item = Value<'db>> {
    let operands = match &value.expr.kind {
        ExprKind::Operation(Operator::Choice, operands) => operands.get(1..).unwrap_or_default(),
        ExprKind::Operation(Operator::Or | Operator::Coalesce, operands) => operands,
        _ => &[],
    };
    operands.iter().map(move |it| value.part(it))
}

/// What a factory of the project may return.
pub(super) fn made_by<'db>(lookup: &Lookup<'db>, factory: Value<'db>) -> Vec<Value<'db>> {
    let Meaning::Value(factory) = lookup.follow(factory) else { return Vec::new() };
    let ExprKind::Function(function) = &factory.expr.kind else { return Vec::new() };
    let exits = function.body.iter().flat_map(|body| &flow(lookup.db, factory.file)[*body].exits);
    exits.filter(|it| !it.throws).filter_map(|it| Some(factory.part(it.value.as_ref()?))).collect()
}

pub(super) fn leads_to_function<'db>(lookup: &Lookup<'db>, value: Value<'db>) -> bool {
    let Meaning::Value(value) = lookup.follow(value) else { return false };
    let leads_to_one = |it: Value<'db>| leads_to_function(lookup, it);
    let search = || match &value.expr.kind {
        ExprKind::Function(_) => Some(true),
        // The call of a method is more likely to build a schema than to wrap a handler.
        ExprKind::Call(call) if is_plain_call(lookup, value, call) => {
            let given = call.arguments.iter().map(|it| value.part(it));
            let mut all = given.chain(made_by(lookup, value.part(&call.callee)));
            Some(!makes_object(lookup, value, call) && all.any(leads_to_one))
        }
        _ => Some(alternatives(value).any(leads_to_one)),
    };
    lookup.inside(&value, search).unwrap_or(false)
}

/// Whether `value` is from a package, from a call or of unknown origin.
fn may_hide_function<'db>(lookup: &Lookup<'db>, value: Value<'db>) -> bool {
    match lookup.follow(value) {
        Meaning::Value(value) => match &value.expr.kind {
            ExprKind::Call(call) => !makes_object(lookup, value, call),
            ExprKind::Index(..) | ExprKind::Unknown => true,
            ExprKind::Array(items) => items.iter().any(|it| it.spread),
            ExprKind::Object(properties) => {
                !properties.is_empty() && lookup.entries(value).known.is_empty()
            }
            _ => {
                let any = || Some(alternatives(value).any(|it| may_hide_function(lookup, it)));
                lookup.inside(&value, any).unwrap_or(true)
            }
        },
        Meaning::Package { .. } | Meaning::Unknown => true,
        _ => false,
    }
}

/// Whether the call is to a function of the project that returns an object: one that it writes, or
/// one that it is given, as a `defineContract({ … })` does.
fn makes_object<'db>(lookup: &Lookup<'db>, outer: Value<'db>, call: &'db Call) -> bool {
    let is_object = |expr: &Expr| matches!(expr.kind, ExprKind::Object(_));
    let returns_one = |made: &Value<'db>| match made.expr.kind {
        ExprKind::Local(id) => match &flow(lookup.db, made.file)[id].origin {
            Origin::Parameter { position, path, .. } => {
                path.is_empty() && call.arguments.get(*position as usize).is_some_and(is_object)
            }
            Origin::Value(value) => is_object(value),
            _ => false,
        },
        _ => is_object(made.expr),
    };
    let made = made_by(lookup, outer.part(&call.callee));
    !made.is_empty() && made.iter().all(returns_one)
}

/// Whether the call is `name(…)`, or a curried `name(…)(…)`.
fn is_plain_call<'db>(lookup: &Lookup<'db>, outer: Value<'db>, call: &'db Call) -> bool {
    matches!(call.callee.kind, ExprKind::Result(_))
        || Definition::of(lookup.db, outer.file, &call.callee).is_some()
}

fn is_in_project<'db>(lookup: &Lookup<'db>, outer: Value<'db>, call: &'db Call) -> bool {
    !made_by(lookup, outer.part(&call.callee)).is_empty()
}
