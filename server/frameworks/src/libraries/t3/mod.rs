//! The schemas of t3-env: `createEnv({ server, client, shared })`.

use agentsmap_code::calls;
use agentsmap_code::env::Declaration;
use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::lookup::{Lookup, Meaning, Value};
use agentsmap_db::{Fact, File};
use agentsmap_syntax::ExprKind;

use crate::library::{AppCode, Library};
use crate::{Db, schemas};

pub(super) struct T3Env;

impl Library for T3Env {
    fn prefetch(&self, db: &dyn Db, file: File) {
        schemas_in(db, file);
    }

    fn declare_env(&self, db: &dyn Db, app: AppCode<'_>, catalog: &mut Catalog) {
        catalog.scan_named(db, app.files, |lookup, _, meaning| is_environment(lookup, meaning));
        catalog.scan_declared(db, app.files, |file, name| {
            schemas_in(db, file).variables.iter().any(|it| it.0 == name)
        });
        for &file in app.files {
            let schemas = schemas_in(db, file);
            catalog.is_partial |= schemas.is_partial;
            for (name, declaration) in &schemas.variables {
                // A schema's `runtimeEnv` only passes each variable on, so its file is no reader.
                catalog.forget_reads(name, file);
                catalog.declare(name, declaration);
            }
        }
        catalog.schema_file = catalog.schema_file.or_else(|| schema_file(db, app));
    }
}

/// The file in which the app should declare a new variable.
fn schema_file(db: &dyn Db, app: AppCode<'_>) -> Option<File> {
    // A sibling package's schema is no place for this app's variables.
    let own = || app.files.iter().copied().filter(|it| it.path(db).starts_with(app.root.path(db)));
    let has_unread_schema = |file: &File| {
        ["env.ts", "env.js", "env.mjs"].contains(&file.name(db))
            && file.text(db).is_some_and(|text| text.contains("createEnv"))
    };
    own()
        .find(|file| !schemas_in(db, *file).variables.is_empty())
        .or_else(|| own().find(has_unread_schema))
}

/// Whether `meaning` is what `createEnv` gives, perhaps through a function that returns it.
fn is_environment<'db>(lookup: &Lookup<'db>, meaning: Meaning<'db>) -> bool {
    let Meaning::Value(value) = meaning else { return false };
    let inner = match &value.expr.kind {
        ExprKind::Call(call) => Some(&call.callee),
        ExprKind::Function(function) => function.result.as_ref(),
        _ => None,
    };
    let search = || {
        let inner = lookup.follow(value.part(inner?));
        Some(is_create_env(&inner) || is_environment(lookup, inner))
    };
    lookup.inside(&value, search).unwrap_or(false)
}

fn is_create_env(meaning: &Meaning<'_>) -> bool {
    matches!(meaning, Meaning::Package { specifier, path }
        if specifier.starts_with("@t3-oss/env-") && path == &["createEnv"])
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Schemas {
    variables: Vec<(String, Declaration)>,
    is_partial: bool,
}

#[salsa::tracked]
fn schemas_in(db: &dyn Db, file: File) -> Schemas {
    let mut schemas = Schemas::default();
    for call in calls::named(db, file, &["createEnv"]).iter().map(|site| site.call()) {
        let lookup = Lookup::new(db, file);
        let is_of_t3 = is_create_env(&lookup.follow(Value::new(file, &call.callee)));
        let Some(options) = call.arguments.first().filter(|_| is_of_t3) else { continue };
        let options = Value::new(file, options);
        schemas.is_partial |= !lookup.property(options, "extends").is_absent();
        for side in ["server", "client", "shared"] {
            let shape = match lookup.property(options, side) {
                Fact::Known(shape) => lookup.entries(shape),
                other => {
                    schemas.is_partial |= other.is_unknown();
                    continue;
                }
            };
            schemas.is_partial |= shape.is_partial;
            for (name, declaration) in schemas::declarations(&lookup, &shape.known) {
                let is_server_side = side == "server";
                let secret = (!is_server_side).then_some(false);
                schemas
                    .variables
                    .push((name.to_owned(), Declaration { secret, is_server_side, ..declaration }));
            }
        }
    }
    schemas
}
