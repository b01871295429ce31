//! Env vars from `$env/*`, and from `$app/env/*` with their declarations in `src/env`.

use std::collections::BTreeMap;

use agentsmap_code as code;
use agentsmap_code::env::Declaration;
use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::lookup::{Lookup, Meaning, Space, Value};
use agentsmap_db::{Fact, File, Part, Place, project};
use agentsmap_protocol::{Code, EnvVar};
use agentsmap_syntax::{ExportSource, ExprKind, Imported, Key};
use rustc_hash::FxHashSet;

use super::{config, reachable_sources};
use crate::Db;

#[salsa::tracked]
pub(super) fn variables(db: &dyn Db, root: File) -> Part<EnvVar> {
    Part::of(|notes| {
        let files = reachable_sources(db, root);
        let prefixes = config::config(db, root).public_prefix.iter().cloned();
        let mut catalog = Catalog::default();
        catalog.public_prefixes = prefixes.chain(["VITE_".to_owned()]).collect();
        catalog.built_in = &["BASE_URL"];
        let declarations = declarations(db, root);
        if let Some(declarations) = declarations {
            catalog.declared = declarations.variables.clone();
            catalog.is_partial = true;
        }

        let (mut required, mut secret) = (FxHashSet::default(), FxHashSet::default());
        catalog.scan(db, files, |_, name, meaning| match meaning {
            Meaning::Package { specifier, .. } if is_env_module(specifier) => {
                secret.extend(specifier.ends_with("/private").then(|| name.to_owned()));
                true
            }
            _ => false,
        });
        for (name, specifier, place) in files.iter().flat_map(|file| imports(db, *file)) {
            catalog.add_read(name, place.clone(), false);
            required.extend(specifier.starts_with("$env/static/").then_some(name));
            secret.extend(specifier.ends_with("/private").then(|| name.clone()));
            if let Some(declarations) = declarations.as_ref().filter(|it| it.is_whole)
                && !declarations.variables.contains_key(name)
                && specifier.starts_with("$app/")
            {
                let file = project::relative(db, declarations.file);
                let message =
                    format!("`{name}` is imported, but {file} does not declare it. Add it there.");
                notes.report(Code::UndeclaredEnv, place.clone(), message);
            }
        }

        let mut variables = catalog.variables(db, root, notes);
        let is_declared =
            |name: &str| declarations.as_ref().is_some_and(|it| it.variables.contains_key(name));
        for variable in variables.iter_mut().filter(|variable| !is_declared(&variable.name)) {
            variable.required =
                required.contains(&variable.name).then_some(true).or(variable.required);
            variable.secret = secret.contains(&variable.name).then_some(true).or(variable.secret);
        }
        variables
    })
}

fn is_env_module(specifier: &str) -> bool {
    specifier.starts_with("$env/") || specifier.starts_with("$app/env/")
}

/// Each variable that `file` imports or re-exports by name, with the module that it comes from.
#[salsa::tracked]
fn imports(db: &dyn Db, file: File) -> Vec<(String, String, Place)> {
    let Some(module) = code::scanned(db, file) else { return Vec::new() };
    let imported = module.imports.iter().filter_map(|import| match &import.imported {
        Imported::Name(name) if !import.type_only && name != "default" => {
            Some((name, &import.specifier, import.at))
        }
        _ => None,
    });
    let exported = module.exports.iter().filter_map(|export| match &export.source {
        ExportSource::From { specifier, imported: Imported::Name(name) } => {
            Some((name, specifier, export.at))
        }
        _ => None,
    });
    (imported.chain(exported))
        .filter(|(_, from, _)| is_env_module(from) && !from.starts_with("$env/dynamic/"))
        .map(|(name, from, at)| (name.clone(), from.clone(), Place::syntax(file, at)))
        .collect()
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Declarations {
    pub file: File,
    variables: BTreeMap<String, Declaration>,
    is_whole: bool,
}

/// `None` unless `src/env` exports `variables`.
#[salsa::tracked]
pub(super) fn declarations(db: &dyn Db, root: File) -> Option<Declarations> {
    let file = config::config(db, root).env?;
    let lookup = Lookup::new(db, file);
    let (export, _) = lookup.export(file, "variables", Space::Value).known()?;
    let mut found = Declarations { file, variables: BTreeMap::new(), is_whole: false };
    if let Meaning::Value(object) = export {
        found.is_whole = gather(&lookup, object, &mut found.variables).unwrap_or(false);
    }
    Some(found)
}

/// Whether every key could be read.
fn gather<'db>(
    lookup: &Lookup<'db>,
    object: Value<'db>,
    variables: &mut BTreeMap<String, Declaration>,
) -> Option<bool> {
    let object = lookup.settle(object)?;
    let ExprKind::Object(properties) = &object.expr.kind else { return None };
    lookup.inside(&object, || {
        let mut is_whole = true;
        for property in properties {
            let options = object.part(&property.value);
            let Key::Name(name) = &property.key else {
                is_whole &=
                    property.key == Key::Spread && gather(lookup, options, variables) == Some(true);
                continue;
            };
            let secret = match lookup.property(options, "public") {
                Fact::Absent => Some(true),
                flag => flag.known().and_then(|it| match lookup.settle(it)?.expr.kind {
                    ExprKind::Bool(is_public) => Some(!is_public),
                    _ => None,
                }),
            };
            let required = match lookup.property(options, "schema") {
                Fact::Absent => Some(true),
                schema => schema.known().and_then(|schema| is_required(lookup, schema)),
            };
            let written = lookup.property(options, "description").and_then(|it| lookup.string(it));
            let description = written.known().or_else(|| property.doc.as_ref()?.summary.clone());
            let place = Some(Place::syntax(object.file, property.at));
            variables.insert(name.clone(), Declaration { required, secret, description, place });
        }
        Some(is_whole)
    })
}

/// Of a Zod or Valibot schema, where its calls say so plainly.
fn is_required<'db>(lookup: &Lookup<'db>, schema: Value<'db>) -> Option<bool> {
    let schema = lookup.settle(schema)?;
    let ExprKind::Call(call) = &schema.expr.kind else { return None };
    let inner = |expr| lookup.inside(&schema, || is_required(lookup, schema.part(expr)));
    let callee = lookup.follow(schema.part(&call.callee));
    match (callee.name_in("zod").or(callee.name_in("valibot")), &call.callee.kind) {
        (Some("optional" | "nullish" | "fallback"), _) => Some(false),
        (Some("pipe"), _) => inner(call.arguments.first()?),
        (Some("string" | "url" | "email" | "uuid" | "enum" | "picklist"), _) => {
            let is_coerced = matches!(&callee, Meaning::Package { path, .. } if path.iter().any(|it| it == "coerce"));
            (!is_coerced).then_some(true)
        }
        (None, ExprKind::Member(object, method)) => match method.as_str() {
            "optional" | "nullish" | "default" | "catch" => Some(false),
            "min" | "max" | "length" | "url" | "email" | "regex" | "startsWith" | "trim" => {
                inner(object)
            }
            _ => None,
        },
        _ => None,
    }
}
