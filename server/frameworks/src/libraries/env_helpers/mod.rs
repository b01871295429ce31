//! Env vars that are read by a computed name: `process.env[NAME]` with a constant, and the calls of
//! a helper such as `required("API_KEY")`.

use agentsmap_code::definition::Definition;
use agentsmap_code::env::Read;
use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::lookup::{Lookup, Meaning, Space, Value};
use agentsmap_code::{calls, flow, module};
use agentsmap_db::{File, Place};
use agentsmap_index::{has_word, may_have};
use agentsmap_syntax::{
    BodyId, EnvLookup, EnvSource, Expr, ExprKind, Flow, GuardKind, Imported, Operator, Origin,
};

use super::env_schemas::checked_in;
use crate::Db;
use crate::library::{AppCode, Library};

pub(super) struct EnvHelpers;

impl Library for EnvHelpers {
    fn prefetch(&self, db: &dyn Db, file: File) {
        lookups_in(db, file);
    }

    fn declare_env(&self, db: &dyn Db, app: AppCode<'_>, catalog: &mut Catalog) {
        let lookups = || app.files.iter().map(|file| (*file, lookups_in(db, *file)));
        let helpers: Vec<Helper> = lookups().flat_map(|it| it.1.helpers.clone()).collect();
        for (file, own) in lookups() {
            let called = (!helpers.is_empty()).then(|| calls_in(db, file, helpers.clone()));
            for found in [Some(own), called].into_iter().flatten() {
                catalog.unnamed_in = catalog.unnamed_in.or(found.has_unnamed.then_some(file));
                for (read, is_required) in &found.reads {
                    catalog.add_read(&read.name, read.place.clone(), read.has_fallback);
                    if *is_required && !catalog.expects_declarations {
                        catalog.implied.entry(read.name.clone()).or_default().required = Some(true);
                    }
                }
            }
        }
    }
}

/// A top-level function that reads the variable that one of its parameters names.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Helper {
    definition: Definition,
    position: usize,
    has_fallback: bool,
    /// It throws if the variable is unset.
    insists: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Found {
    helpers: Vec<Helper>,
    /// Each read, and whether it fails without the variable.
    reads: Vec<(Read, bool)>,
    has_unnamed: bool,
}

#[salsa::tracked]
fn lookups_in(db: &dyn Db, file: File) -> Found {
    let mut found = Found::default();
    if !may_have(db, file, "env")
        || file.peek(db, may_look_up) != Some(true)
        || !checked_in(db, file).variables.is_empty()
    {
        return found;
    }
    let (flow, lookup) = (flow(db, file), Lookup::new(db, file));
    for used in flow.env_lookups.iter().filter(|it| is_of_environment(&lookup, file, &it.source)) {
        if let Some(read) = read(&lookup, file, &used.key, used.has_fallback) {
            found.reads.push((read, false));
        } else if let Some(helper) = helper(flow, file, used) {
            found.helpers.push(helper);
        } else {
            found.has_unnamed = true;
        }
    }
    found
}

/// Whether the text has something like `env[` or `...process.env`.
fn may_look_up(text: &str) -> bool {
    text.match_indices("nv").any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + "nv".len()..]);
        let chain = before.trim_end_matches(|it: char| it.is_alphanumeric() || it == '.');
        before.ends_with(['e', 'E'])
            && (after.starts_with('[')
                || after.starts_with("?.[")
                || (before[chain.len()..].starts_with("...") && !after.starts_with('.')))
    })
}

fn is_of_environment(lookup: &Lookup<'_>, file: File, source: &EnvSource) -> bool {
    match source {
        EnvSource::Process | EnvSource::ImportMeta => true,
        EnvSource::Named(name) => {
            matches!(lookup.name(file, name, Space::Value), Meaning::Package { .. })
        }
        EnvSource::Parameter { .. } => false,
    }
}

fn read<'db>(lookup: &Lookup<'db>, file: File, key: &'db Expr, has_fallback: bool) -> Option<Read> {
    let name = lookup.string(Value::new(file, key)).known().filter(|name| !name.is_empty())?;
    Some(Read { name, place: Place::syntax(file, key.at), has_fallback })
}

fn helper(flow: &Flow, file: File, used: &EnvLookup) -> Option<Helper> {
    let ExprKind::Local(key) = used.key.kind else { return None };
    let Origin::Parameter { body, position, path } = &flow[key].origin else { return None };
    let owner = &flow[used.context.owner?];
    let Origin::Value(Expr { kind: ExprKind::Function(function), .. }) = &owner.origin else {
        return None;
    };
    (function.body == Some(*body) && path.is_empty()).then(|| Helper {
        definition: Definition::in_file(file, &owner.name),
        position: *position as usize,
        has_fallback: used.has_fallback,
        insists: !used.has_fallback && throws_if_unset(flow, *body),
    })
}

/// Whether the first exit is like `if (!value) throw …`, with no other condition.
fn throws_if_unset(flow: &Flow, body: BodyId) -> bool {
    fn tests_absence(flow: &Flow, test: &Expr) -> bool {
        // A flow has no expression for `env[key]`, so the value that was read is `Unknown`.
        let is_read = |it: &Expr| match it.kind {
            ExprKind::Local(id) => {
                matches!(&flow[id].origin, Origin::Value(it) if it.kind == ExprKind::Unknown)
            }
            _ => it.kind == ExprKind::Unknown,
        };
        let ExprKind::Operation(operator, operands) = &test.kind else { return false };
        match (operator, &operands[..]) {
            (Operator::Not, [value]) => is_read(value),
            (Operator::Equal, [value, other]) => is_read(value) && other.kind == ExprKind::Nothing,
            (Operator::Or, _) => operands.iter().any(|it| tests_absence(flow, it)),
            _ => false,
        }
    }
    let guard = flow[body].exits.first().filter(|exit| exit.throws).and_then(|exit| exit.guard);
    guard.map(|id| &flow[id]).is_some_and(|guard| {
        guard.context.guard.is_none()
            && matches!(&guard.kind, GuardKind::If { test, holds: true } if tests_absence(flow, test))
    })
}

#[salsa::tracked]
fn calls_in(db: &dyn Db, file: File, helpers: Vec<Helper>) -> Found {
    let (mut found, lookup) = (Found::default(), Lookup::new(db, file));
    for helper in &helpers {
        let name = helper.definition.name.as_str();
        if !has_word(db, file, name) {
            continue;
        }
        let imports = module(db, file).imports.iter();
        let renamed = imports.filter(|it| matches!(&it.imported, Imported::Name(it) if it == name));
        let names: Vec<&str> = renamed.map(|it| it.local.as_str()).chain([name]).collect();
        for site in calls::named(db, file, &names) {
            let call = site.call();
            if Definition::of(db, file, &call.callee).is_none_or(|it| it.1 != helper.definition) {
                continue;
            }
            // A further argument may be a default, or say that the variable is optional.
            let is_plain = call.arguments.len() == 1;
            let has_fallback = helper.has_fallback || site.has_fallback;
            match call
                .arguments
                .get(helper.position)
                .and_then(|key| read(&lookup, file, key, has_fallback))
            {
                Some(read) => found
                    .reads
                    .push((read, helper.insists && is_plain && site.context.guard.is_none())),
                None => found.has_unnamed = true,
            }
        }
    }
    found
}
