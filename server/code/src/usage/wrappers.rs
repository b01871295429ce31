//! From an exported value, through its wrappers, to the function inside.

use agentsmap_db::File;
use agentsmap_syntax::{BodyId, Call, Expr, ExprKind, Origin, Property};

use super::facts::Use;
use crate::Db;
use crate::definition::Definition;
use crate::lookup::{Lookup, Meaning, Value};
use crate::source::flow;

/// How many definitions deep one wrapper is followed to those that it builds on.
const MAX_LAYERS: usize = 3;

/// Adds the wrappers around `value`, and returns the function inside them. `lookup` reads flows.
pub(super) fn unwrap<'db>(
    lookup: &Lookup<'db>,
    value: Value<'db>,
    wrappers: &mut Vec<Use>,
) -> Option<(File, BodyId)> {
    let Meaning::Value(value) = lookup.follow(value) else { return None };
    match &value.expr.kind {
        ExprKind::Function(function) => Some((value.file, function.body?)),
        ExprKind::Call(call) => lookup.inside(&value, || match wrapped(lookup, value, call) {
            Some(inner) => {
                wrappers.extend(wrapper(lookup, value.file, call));
                unwrap(lookup, inner, wrappers)
            }
            // As in `wrap({ GET: list, POST: create })`, where no one function is the handler.
            None if properties(call).any(|it| leads_to_function(lookup, value.part(&it.value))) => {
                wrappers.extend(wrapper(lookup, value.file, call));
                None
            }
            None => unwrap(lookup, made_by(lookup, value.part(&call.callee))?, wrappers),
        }),
        _ => None,
    }
}

/// The argument that is the handler. It may be a property, as in `wrap({ handler })`.
fn wrapped<'db>(lookup: &Lookup<'db>, outer: Value<'db>, call: &'db Call) -> Option<Value<'db>> {
    let direct = || call.arguments.iter().map(|argument| outer.part(argument));
    let nested = || properties(call).map(|property| outer.part(&property.value));
    let is_written_here = |value: &Value<'db>| matches!(value.expr.kind, ExprKind::Function(_));
    let leads_to_one = |value: &Value<'db>| leads_to_function(lookup, *value);
    (direct().rfind(is_written_here))
        .or_else(|| direct().rfind(leads_to_one))
        .or_else(|| only(nested().filter(is_written_here)))
        .or_else(|| only(nested().filter(leads_to_one)))
        .or_else(|| direct().rfind(|value| may_hide_function(lookup, *value)))
}

fn properties(call: &Call) -> impl Iterator<Item = &Property> {
    call.arguments.iter().flat_map(|argument| match &argument.kind {
        ExprKind::Object(properties) => properties.as_slice(),
        _ => &[],
    })
}

/// Whether `value` is from a package, from a factory or of unknown origin.
fn may_hide_function<'db>(lookup: &Lookup<'db>, value: Value<'db>) -> bool {
    match lookup.follow(value) {
        Meaning::Value(value) => matches!(&value.expr.kind, ExprKind::Call(call)
            if Definition::of(lookup.db, value.file, &call.callee).is_some()),
        Meaning::Package { .. } | Meaning::Unknown => true,
        _ => false,
    }
}

/// Among several functions in an object of options, none is known to be the handler.
fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

fn leads_to_function<'db>(lookup: &Lookup<'db>, value: Value<'db>) -> bool {
    let Meaning::Value(value) = lookup.follow(value) else { return false };
    match &value.expr.kind {
        ExprKind::Function(_) => true,
        // The call of a method is more likely to build a schema than to wrap a handler.
        ExprKind::Call(call) if Definition::of(lookup.db, value.file, &call.callee).is_some() => {
            lookup.inside(&value, || wrapped(lookup, value, call)).is_some()
        }
        _ => false,
    }
}

/// What a factory of the project returns, if it has one `return`.
fn made_by<'db>(lookup: &Lookup<'db>, factory: Value<'db>) -> Option<Value<'db>> {
    let Meaning::Value(factory) = lookup.follow(factory) else { return None };
    let ExprKind::Function(function) = &factory.expr.kind else { return None };
    let exits = flow(lookup.db, factory.file)[function.body?].exits.iter();
    Some(factory.part(only(exits.filter(|exit| !exit.throws))?.value.as_ref()?))
}

/// The name that starts a call: `wrap` in `wrap(options)(f)`, and `client` in `client.a().b(f)`.
fn wrapper<'db>(lookup: &Lookup<'db>, file: File, call: &'db Call) -> Option<Use> {
    let flow = flow(lookup.db, file);
    let (mut start, mut arguments): (&Expr, &[Expr]) = (&call.callee, &call.arguments);
    loop {
        lookup.descend(|| Some(()))?;
        let named = Definition::of(lookup.db, file, start);
        // A constant that only this file knows stands for the chain that makes it.
        let own = named.as_ref().filter(|(_, it)| it.file() == Some(file));
        let made = own.and_then(|(name, _)| match &flow.top_level(name)?.origin {
            Origin::Value(value) if starts_in_project(lookup, file, value) => Some(value),
            _ => None,
        });
        (start, arguments) = match (made, named, &start.kind) {
            (Some(value), ..) => (value, &[][..]),
            (_, Some(named), _) => return Some(Use::new(named, arguments)),
            (.., ExprKind::Member(object, _)) => (&**object, &[][..]),
            (.., ExprKind::Result(id)) => {
                (&flow[*id].call().callee, &flow[*id].call().arguments[..])
            }
            _ => return None,
        };
    }
}

/// Whether `value` is a chain of calls whose first name is from another of the project's files.
fn starts_in_project(lookup: &Lookup<'_>, file: File, value: &Expr) -> bool {
    let flow = flow(lookup.db, file);
    let links = std::iter::successors(Some(value), |link| match &link.kind {
        ExprKind::Member(object, _) => Some(object),
        ExprKind::Result(id) => Some(&flow[*id].call().callee),
        _ => None,
    });
    let start = links.last().and_then(|start| Definition::of(lookup.db, file, start));
    start.and_then(|(_, it)| it.file()).is_some_and(|home| home != file)
}

/// What the declaration of a wrapper calls or extends, as a `withAdmin` may call `withUser`.
pub fn builds_on(db: &dyn Db, wrapper: &Definition) -> Vec<Definition> {
    let mut found = vec![wrapper.clone()];
    let mut layer = 0..1;
    for _ in 0..MAX_LAYERS {
        for index in layer.clone() {
            let Some(file) = found[index].file() else { continue };
            for used in used_by(db, file, found[index].name.clone()) {
                if !found.contains(used) {
                    found.push(used.clone());
                }
            }
        }
        layer = layer.end..found.len();
    }
    found
}

#[salsa::tracked]
fn used_by(db: &dyn Db, file: File, name: String) -> Vec<Definition> {
    let flow = flow(db, file);
    let inside =
        flow.calls.iter().filter(|it| it.context.owner.is_some_and(|it| flow[it].name == name));
    let named = inside.filter_map(|site| {
        let callee = &site.call().callee;
        Definition::of(db, file, callee).or_else(|| match &callee.kind {
            ExprKind::Member(object, _) => Definition::of(db, file, object),
            _ => None,
        })
    });
    named.map(|(_, definition)| definition).collect()
}
