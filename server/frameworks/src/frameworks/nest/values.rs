//! Reads the lists, options and classes that Nest is given.

use agentsmap_code::definition::Definition;
use agentsmap_code::machine::{Argument, FrameId, Lazy, Machine, Site, Value};
use agentsmap_code::usage::Use;
use agentsmap_protocol::Method;
use agentsmap_syntax::{Class, ExprKind, Operator};

const MAX_BASES: usize = 8;

/// A class, by its place in its frame.
pub(super) type ClassKey = (usize, FrameId);

/// One member of a list.
#[derive(Clone)]
pub(super) struct Item<'db> {
    pub value: Value<'db>,
    pub source: Option<Lazy<'db>>,
    pub is_conditional: bool,
    /// It stands for any number of members.
    pub is_spread: bool,
}

/// The members of `lists`, at any depth and in each branch of a condition.
pub(super) fn items<'db>(machine: &mut Machine<'db>, lists: &[Argument<'db>]) -> Vec<Item<'db>> {
    let mut found = Vec::new();
    lists.iter().for_each(|it| gather(machine, it.clone(), false, &mut found));
    found
}

fn gather<'db>(
    machine: &mut Machine<'db>,
    Argument { value, source }: Argument<'db>,
    is_conditional: bool,
    found: &mut Vec<Item<'db>>,
) {
    let value = machine.force(value);
    let is_spread = source.is_some_and(|it| machine.is_spread(it));
    let (parts, is_open) = match &value {
        Value::Nothing | Value::Bool(false) => return,
        Value::List(_) => (machine.items(value).unwrap_or_default(), false),
        Value::Either(options) => {
            (source.and_then(|it| branches(machine, it)).unwrap_or_else(|| options.to_vec()), true)
        }
        _ => return found.push(Item { value, source, is_conditional, is_spread }),
    };
    for part in parts {
        let inner =
            |it: &mut Machine<'db>| gather(it, part.into(), is_conditional || is_open, found);
        if machine.descend(inner).is_none() {
            return found.push(Item { value: Value::Unknown, source, is_conditional, is_spread });
        }
    }
}

/// The branches of a choice as they are written, since their values have no names.
fn branches<'db>(machine: &mut Machine<'db>, source: Lazy<'db>) -> Option<Vec<Value<'db>>> {
    let Lazy { expr, frame } = machine.written_as(source);
    let ExprKind::Operation(Operator::Choice | Operator::And, operands) = &expr.kind else {
        return None;
    };
    Some(operands.iter().skip(1).map(|expr| Value::Lazy(Lazy { expr, frame })).collect())
}

/// The name of a guard or of middleware. `None` if it has none, or if it is not known what it is.
pub(super) fn name_of<'db>(machine: &mut Machine<'db>, item: &Item<'db>) -> Option<Use> {
    let is_unknown = matches!(item.value, Value::Unknown | Value::Env(_) | Value::Global(_));
    if is_unknown || item.is_spread {
        return None;
    }
    // `app.get(Guard)` gives an instance of that class.
    let provided = machine.foreign_call(&item.value).filter(|it| it.0 == "get");
    let source = provided.map_or(item.source, |(_, call)| call.arguments.first()?.source);
    source.and_then(|it| machine.use_of(it)).or_else(|| {
        let (class, _) = machine.class(&item.value)?;
        let name = class.name.clone()?;
        let definition = Definition::in_file(file_of_class(machine, &item.value)?, &name);
        Some(Use::new((name, definition), &[]))
    })
}

pub(super) fn file_of_class<'db>(
    machine: &Machine<'db>,
    class: &Value<'db>,
) -> Option<agentsmap_db::File> {
    Some(machine.file_of_frame(machine.class(class)?.1))
}

/// A class and those that it extends, nearest first, and whether the last one extends nothing.
pub(super) fn lineage<'db>(
    machine: &mut Machine<'db>,
    class: &Value<'db>,
) -> (Vec<(&'db Class, FrameId)>, bool) {
    let (mut found, mut next) = (Vec::new(), class.clone());
    while let Some((class, frame)) = machine.class(&next).filter(|_| found.len() < MAX_BASES) {
        found.push((class, frame));
        let Some(base) = &class.extends else { return (found, true) };
        next = machine.evaluate(frame, base);
        // Nest's `mixin` gives back the class that it is given.
        if let Some((_, call)) = machine.foreign_call(&next).filter(|it| it.0 == "mixin") {
            next = argument(machine, &call, 0);
        }
    }
    (found, false)
}

pub(super) fn argument<'db>(machine: &mut Machine<'db>, call: &Site<'db>, at: usize) -> Value<'db> {
    call.arguments.get(at).map_or(Value::Nothing, |it| machine.force(it.value.clone()))
}

/// Whether `options` has no key but the `known` ones.
pub(super) fn has_only<'db>(
    machine: &mut Machine<'db>,
    options: &Value<'db>,
    known: &[&str],
) -> bool {
    let (properties, is_open) = machine.properties(options.clone());
    !is_open && properties.iter().all(|(key, _)| known.contains(&&**key))
}

/// What a member of `RequestMethod` stands for. The inner `None` is any method.
pub(super) fn method_of<'db>(machine: &Machine<'db>, value: &Value<'db>) -> Option<Option<Method>> {
    match path_of(machine, value).strip_prefix("RequestMethod.")? {
        "ALL" => Some(None),
        "QUERY" => Some(Some(Method::Query)),
        name => Method::named(name).map(Some),
    }
}

pub(super) fn path_of<'db>(machine: &Machine<'db>, value: &Value<'db>) -> String {
    if let Value::Foreign(id) = value { machine.path_of(*id) } else { String::new() }
}

/// The specifier that a value from a package was imported from.
pub(super) fn package_of<'m, 'db>(machine: &'m Machine<'db>, value: &Value<'db>) -> &'m str {
    if let Value::Foreign(id) = value { &machine.foreign(*id).package } else { "" }
}

pub(super) fn key(class: &Value<'_>) -> Option<ClassKey> {
    if let Value::Class(at, frame) = class { Some((*at, *frame)) } else { None }
}

/// How a reason names what is written at `source`.
pub(super) fn quoted<'db>(machine: &mut Machine<'db>, source: Option<Lazy<'db>>) -> String {
    let used = source.and_then(|it| machine.use_of(it));
    used.map_or_else(|| "an expression".to_owned(), |it| format!("`{}`", it.name))
}
