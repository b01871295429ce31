//! Finding the calls of a function, at any depth in a file.
//!
//! A file's flow is read only if its text has the function's name. Each function here depends on
//! that text, so call it from a query for one file, whose result most edits leave equal.

use agentsmap_db::File;
use agentsmap_index::may_have;
use agentsmap_syntax::{CallSite, ExprKind, Imported, find_word};

use crate::Db;
use crate::lookup::{Lookup, Meaning, Value};
use crate::source::{flow, module};

/// The calls of a function or a method with one of `names`, in the order in which they run.
pub fn named<'db>(db: &'db dyn Db, file: File, names: &[&str]) -> Vec<&'db CallSite> {
    let is_named = |site: &&CallSite| site.name().is_some_and(|name| names.contains(&name));
    if_mentioned(db, file, names, is_call).filter(is_named).collect()
}

/// The calls of the function that a package exports as `name`, under whichever local name.
pub fn of_import<'db>(
    db: &'db dyn Db,
    file: File,
    name: &str,
    is_package: impl Fn(&str) -> bool,
) -> Vec<&'db CallSite> {
    let is_wanted = |site: &&'db CallSite| {
        let callee = &site.call().callee;
        // An import is trusted by its specifier, even if that leads to a package of the workspace.
        let is_imported = matches!(&callee.kind, ExprKind::Name(local)
        if module(db, file).imports.iter().any(|import| {
            import.local == *local
                && is_package(&import.specifier)
                && matches!(&import.imported, Imported::Name(imported) if imported == name)
        }));
        is_imported
            || matches!(Lookup::new(db, file).follow(Value::new(file, callee)),
                Meaning::Package { specifier, path }
                if is_package(specifier) && path.last().is_some_and(|last| last == name))
    };
    // It may be imported under any name.
    if_mentioned(db, file, &[name], |_, _| true).filter(is_wanted).collect()
}

/// Whether a name between these two texts may be called. `JSON`'s functions are never the ones sought.
fn is_call(before: &str, after: &str) -> bool {
    let is_called = after.trim_start().starts_with('(')
        || ["<", "?.(", "!("].iter().any(|it| after.starts_with(it));
    is_called && !before.ends_with("JSON.")
}

/// Every call but `new`, or none if the text has none of `names` in a place that `counts`.
fn if_mentioned<'db>(
    db: &'db dyn Db,
    file: File,
    names: &[&str],
    counts: fn(&str, &str) -> bool,
) -> impl Iterator<Item = &'db CallSite> + use<'db> {
    let is_called = |text: &str, name: &str| {
        find_word(text, name).any(|at| counts(&text[..at], &text[at + name.len()..]))
    };
    let is_mentioned = names.iter().any(|name| {
        may_have(db, file, name) && file.peek(db, |text| is_called(text, name)) == Some(true)
    });
    let calls = if is_mentioned { flow(db, file).calls.as_slice() } else { &[] };
    calls.iter().filter(|site| matches!(site.expr.kind, ExprKind::Call(_)))
}
