//! What a value that wraps a handler is called, and where it is defined.

use agentsmap_code::definition::Definition;
use agentsmap_code::usage::{Use, python_definition};
use agentsmap_db::File;
use agentsmap_python::machine::{Machine, Object, Value};
use agentsmap_python::module;
use agentsmap_python::syntax::{At, Expr, Statement};

use crate::Db;

/// A longer chain of attributes and calls names nothing that a person would know.
const MAX_LINKS: usize = 8;

/// It has the name that `written` gives it, unless that is a mere variable.
pub(crate) fn use_of(
    db: &dyn Db,
    machine: &Machine<'_>,
    value: Value,
    written: Option<(File, &Expr)>,
) -> Use {
    let own = definition(db, machine, value, MAX_LINKS);
    let named = written.and_then(|(file, expr)| {
        let name = expr.head().dotted()?;
        let meant = python_definition(db, file, &name);
        let is_last = |it: &Definition| it.name.rsplit('.').next() == name.rsplit('.').next();
        // What a factory of the project makes goes by the factory's name.
        let is_made = expr.head().at != expr.at;
        let definition = match (&own, meant) {
            (_, Some(meant)) if is_made => meant,
            (Some(own), meant) if meant.as_ref() == Some(own) || is_last(own) => own.clone(),
            _ => return None,
        };
        Some((name, definition))
    });
    let named = named.or_else(|| own.map(|it| (it.name.clone(), it)));
    named.map_or_else(Use::inline, |it| Use::new(it, &[]))
}

fn definition(
    db: &dyn Db,
    machine: &Machine<'_>,
    value: Value,
    links: usize,
) -> Option<Definition> {
    let inner = |value: Value| definition(db, machine, value, links.checked_sub(1)?);
    let member = |object: Value, name: &str| {
        inner(object).map(|it| match it.file() {
            Some(_) => Definition { name: format!("{}.{name}", it.name), ..it },
            None => Definition { name: name.to_owned(), ..it },
        })
    };
    if let Some(path) = machine.path(value) {
        return Some(Definition::in_python_package(path));
    }
    // The variable of a loop declares nothing.
    let is_declared =
        |it: &(File, &str)| agentsmap_python::imports::declaration(db, it.0, it.1).is_some();
    if let Some((file, name)) = machine.origin(value).filter(is_declared) {
        return Some(Definition::in_file(file, name));
    }
    match machine.object(value) {
        Object::Function(it) if !it.syntax.name.is_empty() => around(db, it.file, it.syntax.at),
        Object::Class(it) => around(db, it.file, it.syntax.at),
        Object::Decorated(it) => inner(it.inner),
        Object::Instance(class) => inner(*class),
        Object::Bound(function, receiver) => {
            member(*receiver, &machine.function(*function)?.syntax.name)
        }
        Object::Attribute(object, name) => member(*object, name),
        Object::Result(call) if machine.is(call.callee, "functools", "partial") => {
            inner(call.arguments.get(0, "")?)
        }
        Object::Result(call) => inner(call.callee),
        _ => None,
    }
}

/// The top-level function that makes what is defined at this place. Anything else there is named by its path.
fn around(db: &dyn Db, file: File, at: At) -> Option<Definition> {
    fn path(block: &[Statement], at: At) -> Option<Vec<&str>> {
        block.iter().find_map(|statement| {
            let inner = || statement.blocks().into_iter().find_map(|it| path(it, at));
            let (name, own, is_factory) = match statement {
                Statement::Function(it) => {
                    let returns = |it: &Statement| matches!(it, Statement::Return(Some(it)) if it.dotted().is_some());
                    (&it.name, it.at, it.body.last().is_some_and(returns))
                }
                Statement::Class(it) => (&it.name, it.at, false),
                _ => return inner(),
            };
            let mut names = if own == at { Vec::new() } else { inner()? };
            let returned = statement.blocks()[0].last().and_then(|it| it.exprs().first()?.dotted());
            if is_factory && names.first().copied() == returned.as_deref() {
                names.clear();
            }
            // What a function defines for its own use goes by its own name.
            if names.is_empty() || matches!(statement, Statement::Class(_)) {
                names.insert(0, name);
            }
            Some(names)
        })
    }
    Some(Definition::in_file(file, &path(&module(db, file).body, at)?.join(".")))
}
