//! A plain Zod or Valibot schema that checks the environment, as in `schema.parse(process.env)`.

use agentsmap_code::calls;
use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::env::{Declaration, is_ambient};
use agentsmap_code::lookup::{Lookup, Meaning, Value};
use agentsmap_db::File;
use agentsmap_syntax::{ExprKind, find_word};

use crate::library::{AppCode, Library};
use crate::{Db, schemas};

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
        let mut places =
            checking().flat_map(|it| &it.1.variables).filter_map(|it| it.1.place.as_ref());
        let Some(first) = places.next() else { return };
        catalog.scan_named(db, app.files, |_, name, meaning| {
            matches!(meaning, Meaning::Value(value)
                if checked_in(db, value.file).variables.iter().any(|it| it.0 == name))
        });
        // With schemas in several files, none is known to be the place for a new variable.
        let is_the_place = places.all(|it| it.file == first.file)
            && first.file.path(db).starts_with(app.root.path(db));
        catalog.schema_file = catalog.schema_file.or(is_the_place.then_some(first.file));
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Checked {
    pub variables: Vec<(String, Declaration)>,
    is_partial: bool,
}

#[salsa::tracked]
pub(super) fn checked_in(db: &dyn Db, file: File) -> Checked {
    let mut checked = Checked::default();
    if file.text(db).is_none_or(|text| find_word(text, "env").next().is_none()) {
        return checked;
    }
    let lookup = Lookup::new(db, file);
    for site in calls::named(db, file, &["parse", "safeParse"]) {
        let (schema, input) = match (&site.call().callee.kind, &site.call().arguments[..]) {
            (_, [schema, input]) => (schema, input),
            (ExprKind::Member(schema, _), [input]) => (&**schema, input),
            _ => continue,
        };
        let input = Value::new(file, input);
        let shape = is_environment(&lookup, input)
            .then(|| schemas::shape(&lookup, Value::new(file, schema)));
        let Some(shape) = shape.flatten() else { continue };
        checked.is_partial |= shape.entries.is_partial;
        for entry in shape.entries.known.iter().filter(|entry| !is_ambient(entry.name)) {
            // In `{ port: process.env.PORT }`, the key is no variable.
            let given = lookup.property(input, entry.name).known();
            if given.is_none_or(|value| variable(&lookup, value).is_some_and(|it| it == entry.name))
            {
                let declaration = schemas::declaration(&lookup, entry);
                let required = declaration.required.filter(|_| shape.is_plain);
                checked
                    .variables
                    .push((entry.name.to_owned(), Declaration { required, ..declaration }));
            }
        }
    }
    checked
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
