//! A plain Zod or Valibot schema that checks the environment, as in `schema.parse(process.env)`.

use agentsmap_code::env::Declaration;
use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::lookup::{Lookup, Meaning, Value};
use agentsmap_code::{calls, flow, loads, may_read_env};
use agentsmap_db::File;
use agentsmap_index::has_phrase;
use agentsmap_syntax::{CallSite, Expr, ExprKind};

use crate::library::{AppCode, Library};
use crate::schemas::Shape;
use crate::{Db, schemas};

/// These take the environment by themselves, so no call shows that they read it.
const UNREAD_READERS: [&str; 4] = ["@fastify/env", "@nestjs/config", "convict", "env-schema"];

pub(super) struct EnvSchemas;

impl Library for EnvSchemas {
    fn prefetch(&self, db: &dyn Db, file: File) {
        checked_in(db, file);
    }

    fn declare_env(&self, db: &dyn Db, app: AppCode<'_>, catalog: &mut Catalog) {
        let checking = || app.files.iter().map(|file| (*file, checked_in(db, *file)));
        for (file, checked) in checking() {
            catalog.is_partial |= checked.is_partial;
            catalog.unnamed_in = catalog.unnamed_in.or(checked.is_partial.then_some(file));
            for (name, declaration) in &checked.variables {
                catalog.forget_reads(name, file);
                catalog.declare(name, declaration);
            }
        }
        catalog.scan_declared(db, app.files, |file, name| {
            checked_in(db, file).variables.iter().any(|it| it.0 == name)
        });
        // A schema of one feature's variables is no place for the app's others.
        let count = catalog.count();
        let main = checking().map(|it| &it.1.variables).find(|it| it.len() * 2 > count);
        let home = main.and_then(|it| Some(it.first()?.1.place.as_ref()?.file));
        catalog.schema_file =
            catalog.schema_file.or(home.filter(|it| it.path(db).starts_with(app.root.path(db))));
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Checked {
    pub variables: Vec<(String, Declaration)>,
    is_partial: bool,
}

#[salsa::tracked]
pub(super) fn checked_in(db: &dyn Db, file: File) -> Checked {
    let is_imported = |package: &&str| loads(db, file).iter().any(|it| it == package);
    let mut checked =
        Checked { is_partial: UNREAD_READERS.iter().any(is_imported), ..Checked::default() };
    if !checked.is_partial && !may_read_env(db, file) {
        return checked;
    }
    let lookup = Lookup::new(db, file);
    let mut understood = Vec::new();
    for site in calls::named(db, file, &["parse", "safeParse"]) {
        let (schema, input) = match (&site.call().callee.kind, &site.call().arguments[..]) {
            (_, [schema, input]) => (schema, input),
            (ExprKind::Member(schema, _), [input]) => (&**schema, input),
            _ => continue,
        };
        let input = Value::new(file, input);
        let cleaner = cleaner(&lookup, input);
        let shape = (cleaner.is_some() || is_environment(&lookup, input))
            .then(|| schemas::shape(&lookup, Value::new(file, schema)));
        // A function may also turn the variables into settings, whose keys are then in lower case.
        let has_variables = |shape: &Shape<'_>| {
            shape.entries.known.iter().all(|it| !it.name.contains(char::is_lowercase))
        };
        let Some(shape) = shape.flatten().filter(|it| cleaner.is_none() || has_variables(it))
        else {
            continue;
        };
        understood.extend([site].into_iter().chain(cleaner));
        checked.is_partial |= shape.entries.is_partial;
        // Code that only asks whether the check passes may cope without the variables.
        let insists = shape.is_plain && site.name() == Some("parse");
        for (name, declaration) in schemas::declarations(&lookup, &shape.entries.known) {
            // In `{ port: process.env.PORT }`, the key is no variable.
            let given = lookup.property(input, name).known();
            if given.is_none_or(|value| variable(&lookup, value).is_some_and(|it| it == name)) {
                let required = declaration
                    .required
                    .filter(|required| insists || (shape.is_plain && !required));
                checked.variables.push((name.to_owned(), Declaration { required, ..declaration }));
            }
        }
    }
    checked.is_partial |= has_unread_schema(&lookup, file, &understood);
    checked
}

/// Whether the file gives the whole environment to a call whose variables we do not read.
fn has_unread_schema<'db>(lookup: &Lookup<'db>, file: File, understood: &[&CallSite]) -> bool {
    let db = lookup.db;
    let is_whole = |argument: &'db Expr| {
        let meaning = lookup.follow(Value::new(file, argument));
        matches!(meaning, Meaning::Global(name) if name == "process.env")
    };
    let gets_it = |site: &'db CallSite| site.call().arguments.iter().any(is_whole);
    ["(process.env)", "(process.env,"].iter().any(|it| has_phrase(db, file, it))
        && flow(db, file).calls.iter().any(|site| !understood.contains(&site) && gets_it(site))
}

/// The call that `input` comes from, if that is given the environment and nothing else.
fn cleaner<'db>(lookup: &Lookup<'db>, input: Value<'db>) -> Option<&'db CallSite> {
    let ExprKind::Result(id) = input.expr.kind else { return None };
    let site = &flow(lookup.db, input.file)[id];
    matches!(&site.call().arguments[..], [only] if is_environment(lookup, input.part(only)))
        .then_some(site)
}

/// Whether `value` is the environment, or an object that is filled from it.
fn is_environment<'db>(lookup: &Lookup<'db>, value: Value<'db>) -> bool {
    let is_whole = |value: Value<'db>| match lookup.follow(value) {
        Meaning::Global(name) => matches!(name.as_str(), "process.env" | "Bun.env"),
        Meaning::Package { specifier, path } => specifier.starts_with("$env/") || path == ["env"],
        _ => {
            matches!(&value.expr.kind, ExprKind::Member(object, key) if key == "env" && object.kind == ExprKind::Unknown)
        }
    };
    let is_filled = |object: Value<'db>| match &object.expr.kind {
        ExprKind::Object(properties) => properties
            .iter()
            .map(|it| object.part(&it.value))
            .any(|value| is_whole(value) || variable(lookup, value).is_some()),
        _ => false,
    };
    is_whole(value) || lookup.settle(value).is_some_and(is_filled)
}

/// The `NAME` of `process.env.NAME`.
fn variable<'db>(lookup: &Lookup<'db>, value: Value<'db>) -> Option<String> {
    let Meaning::Global(path) = lookup.follow(value) else { return None };
    path.strip_prefix("process.env.").map(str::to_owned)
}
