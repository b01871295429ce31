//! The handlers of a file, for each way in which frameworks have them exported.

use agentsmap_db::{File, Place};
use agentsmap_protocol::Method;
use agentsmap_syntax::{BodyId, ExprKind, Origin};

use super::calls;
use super::facts::{Handler, Usage};
use super::methods::Run;
use super::wrappers::{self, Way};
use crate::Db;
use crate::handlers::may_be_function;
use crate::lookup::{Lookup, Meaning, Space, Value};
use crate::source::{flow, module};

/// The exports that are named after a method, and `catch_all`, which takes any method.
#[salsa::tracked]
pub fn by_method(db: &dyn Db, file: File, catch_all: Option<&'static str>) -> Vec<Handler> {
    let methods = Method::STANDARD.into_iter().chain([Method::Query]);
    let names = methods.map(|it| (it.as_str(), Some(it))).chain(catch_all.map(|name| (name, None)));
    names.filter_map(|(name, method)| Some(exported(db, file, name, method)?.0)).collect()
}

/// The exports with these names, each of which answers one method.
pub fn by_name(db: &dyn Db, file: File, names: &[(&str, Method)]) -> Vec<Handler> {
    names
        .iter()
        .filter_map(|&(name, method)| Some(exported(db, file, name, Some(method))?.0))
        .collect()
}

/// The default export, as one handler for each method if a map of methods, or its tests of the
/// method, show which it takes.
#[salsa::tracked]
pub fn of_default_export(db: &dyn Db, file: File) -> Vec<Handler> {
    let Some((handler, Way { function, methods: mapped, factories, .. })) =
        exported(db, file, "default", None)
    else {
        return Vec::new();
    };
    if !mapped.is_empty() {
        let methods = Method::STANDARD.into_iter().filter(|it| mapped.contains(it));
        return methods.filter_map(|it| Some(exported(db, file, "default", Some(it))?.0)).collect();
    }
    let served = function.and_then(|it| Some((it, Run::new(db, it, None).served_methods()?)));
    let Some((function, methods)) = served else { return vec![handler] };
    let for_method = |method: Method| {
        let Usage { mut calls, .. } = calls::of(Run::new(db, function, Some(method)));
        calls.extend(factories.iter().cloned());
        let usage = Usage { calls, ..handler.usage.clone() };
        Handler { method: Some(method), usage, ..handler.clone() }
    };
    methods.into_iter().map(for_method).collect()
}

/// Each export that may be a function.
#[salsa::tracked]
pub fn of_exports(db: &dyn Db, file: File) -> Vec<Handler> {
    module(db, file)
        .exports
        .iter()
        .filter_map(|it| Some(exported(db, file, &it.name, None)?.0))
        .collect()
}

/// Each property of the object that is exported as `name`.
#[salsa::tracked]
pub fn of_entries(db: &dyn Db, file: File, name: &'static str) -> Vec<Handler> {
    let lookup = Lookup::in_flows(db, file);
    let Some((Meaning::Value(object), _)) = lookup.export(file, name, Space::Value).known() else {
        return Vec::new();
    };
    let entries = lookup.entries(object).known;
    entries.iter().map(|it| read(&lookup, it.name, None, Some(it.value), it.place()).0).collect()
}

/// The handler that `value` is, where a framework takes it from an option or an argument. `lookup`
/// reads flows.
pub fn of_value<'db>(lookup: &Lookup<'db>, name: &str, value: Value<'db>, place: Place) -> Handler {
    read(lookup, name, None, Some(value), place).0
}

/// What one function calls.
#[salsa::tracked]
pub fn of_body(db: &dyn Db, file: File, body: BodyId) -> Usage {
    calls::of(Run::new(db, (file, body), None))
}

fn exported(db: &dyn Db, file: File, name: &str, method: Option<Method>) -> Option<(Handler, Way)> {
    let lookup = Lookup::in_flows(db, file);
    let (meaning, place) = lookup.export(file, name, Space::Value).known()?;
    let value = match meaning {
        _ if !may_be_function(&meaning) => return None,
        Meaning::Value(value) => Some(value),
        _ => map_behind(&lookup, file, name),
    };
    Some(read(&lookup, name, method, value, place))
}

/// The call in `export const { GET } = wrap({ GET: list })`.
fn map_behind<'db>(lookup: &Lookup<'db>, file: File, name: &str) -> Option<Value<'db>> {
    let Origin::Value(value) = &flow(lookup.db, file).top_level(name)?.origin else { return None };
    let ExprKind::Member(object, key) = &value.kind else { return None };
    let (object, method) = (Value::new(file, object), Method::named(key).filter(|_| key == name)?);
    wrappers::unwrap(lookup, object, None).methods.contains(&method).then_some(object)
}

fn read<'db>(
    lookup: &Lookup<'db>,
    name: &str,
    method: Option<Method>,
    value: Option<Value<'db>>,
    place: Place,
) -> (Handler, Way) {
    let mut way = value.map_or_else(Way::lost, |value| wrappers::unwrap(lookup, value, method));
    for factory in &mut way.factories {
        (factory.is_direct, factory.is_routine, factory.gets_request) = (false, false, true);
    }
    let run = way.function.map(|function| Run::new(lookup.db, function, None));
    let own = run.map(calls::of).unwrap_or_default();
    let usage = Usage {
        wrappers: way.wrappers.clone(),
        maybe: way.maybe.clone(),
        is_doubted: way.is_doubted
            || run.is_some_and(|run| run.flow.is_partial || calls::passes_request_on(run)),
        calls: [own.calls, way.factories.clone()].concat(),
        ..own
    };
    (Handler { name: name.to_owned(), method, place, usage }, way)
}
