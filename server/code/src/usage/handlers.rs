//! The handlers of a file, for each way in which frameworks have them exported.

use agentsmap_db::{File, Place};
use agentsmap_protocol::Method;
use agentsmap_syntax::BodyId;

use super::facts::{Handler, Usage};
use super::methods::Run;
use super::{calls, wrappers};
use crate::Db;
use crate::handlers::may_be_function;
use crate::lookup::{Lookup, Meaning, Space};
use crate::source::{flow, module};

/// The exports that are named after a method, and `catch_all`, which takes any method.
#[salsa::tracked]
pub fn by_method(db: &dyn Db, file: File, catch_all: Option<&'static str>) -> Vec<Handler> {
    let methods = Method::STANDARD.into_iter().chain([Method::Query]);
    let names = methods.map(|it| (it.as_str(), Some(it))).chain(catch_all.map(|name| (name, None)));
    names
        .filter_map(|(name, method)| Some(Handler { method, ..exported(db, file, name)?.0 }))
        .collect()
}

/// The exports with these names, each of which answers one method.
pub fn by_name(db: &dyn Db, file: File, names: &[(&str, Method)]) -> Vec<Handler> {
    let read = |&(name, method): &(&str, Method)| {
        Some(Handler { method: Some(method), ..exported(db, file, name)?.0 })
    };
    names.iter().filter_map(read).collect()
}

/// The default export, as one handler for each method if its tests of the method show which it takes.
#[salsa::tracked]
pub fn of_default_export(db: &dyn Db, file: File) -> Vec<Handler> {
    let Some((handler, function)) = exported(db, file, "default") else { return Vec::new() };
    let served = function.and_then(|it| Some((it, Run::new(db, it, None).served_methods()?)));
    let Some((function, methods)) = served else { return vec![handler] };
    let for_method = |method: Method| {
        let calls = calls::of(Run::new(db, function, Some(method)));
        let usage = Usage { calls, ..handler.usage.clone() };
        Handler { method: Some(method), usage, ..handler.clone() }
    };
    methods.into_iter().map(for_method).collect()
}

/// Each export that may be a function.
#[salsa::tracked]
pub fn of_exports(db: &dyn Db, file: File) -> Vec<Handler> {
    module(db, file).exports.iter().filter_map(|it| Some(exported(db, file, &it.name)?.0)).collect()
}

/// Each property of the object that is exported as `name`.
#[salsa::tracked]
pub fn of_entries(db: &dyn Db, file: File, name: &'static str) -> Vec<Handler> {
    let lookup = Lookup::in_flows(db, file);
    let Some((Meaning::Value(object), _)) = lookup.export(file, name, Space::Value).known() else {
        return Vec::new();
    };
    let entries = lookup.entries(object).known;
    entries
        .iter()
        .map(|it| read(&lookup, it.name, Meaning::Value(it.value), it.place()).0)
        .collect()
}

/// What one function calls.
#[salsa::tracked]
pub fn of_body(db: &dyn Db, file: File, body: BodyId) -> Usage {
    let calls = calls::of(Run::new(db, (file, body), None));
    Usage { calls, is_whole: !flow(db, file).is_partial, ..Usage::default() }
}

/// A handler, and the function inside its wrappers.
type Unwrapped = (Handler, Option<(File, BodyId)>);

fn exported(db: &dyn Db, file: File, name: &str) -> Option<Unwrapped> {
    let lookup = Lookup::in_flows(db, file);
    let (meaning, place) = lookup.export(file, name, Space::Value).known()?;
    may_be_function(&meaning).then(|| read(&lookup, name, meaning, place))
}

fn read<'db>(lookup: &Lookup<'db>, name: &str, meaning: Meaning<'db>, place: Place) -> Unwrapped {
    let mut usage = Usage::default();
    let function = match meaning {
        Meaning::Value(value) => wrappers::unwrap(lookup, value, &mut usage.wrappers),
        _ => None,
    };
    if let Some(function) = function {
        usage.calls = calls::of(Run::new(lookup.db, function, None));
        usage.is_whole = !flow(lookup.db, function.0).is_partial;
    }
    (Handler { name: name.to_owned(), method: None, place, usage }, function)
}
