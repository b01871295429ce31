//! Env vars from `$env/*`, and from `$app/env/*` with their declarations in `src/env`.

use std::collections::BTreeMap;

use agentsmap_code as code;
use agentsmap_code::Entry;
use agentsmap_code::env::Declaration;
use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::lookup::{Lookup, Meaning, Space};
use agentsmap_db::{Fact, File, Finding, Place, project};
use agentsmap_protocol::Code;
use agentsmap_syntax::{ExportSource, ExprKind, Imported};

use super::config;
use super::files::reachable_sources;
use crate::{Db, schemas};

#[salsa::tracked]
pub(super) fn catalog(db: &dyn Db, root: File) -> Catalog {
    let files = reachable_sources(db, root);
    let prefixes = config::config(db, root).public_prefix.iter().cloned();
    let mut catalog = Catalog::default();
    catalog.public_prefixes = prefixes.chain(["VITE_".to_owned()]).collect();
    catalog.built_in = &["BASE_URL"];
    if let Some(declarations) = declarations(db, root) {
        catalog.declared = declarations.variables.clone();
        catalog.is_partial = true;
    }

    let mut implied: BTreeMap<String, Declaration> = BTreeMap::new();
    let mut note_source = |name: &str, specifier: &str| {
        let known = implied.entry(name.to_owned()).or_default();
        known.required = known.required.or(specifier.starts_with("$env/static/").then_some(true));
        known.is_server_side |= specifier.ends_with("/private");
    };
    catalog.scan(db, files);
    catalog.scan_named(db, files, |_, name, meaning| match meaning {
        Meaning::Package { specifier, .. } if is_env_module(specifier) => {
            note_source(name, specifier);
            true
        }
        _ => false,
    });
    for (name, specifier, place) in files.iter().flat_map(|file| imports(db, *file)) {
        catalog.add_read(name, place.clone(), false);
        note_source(name, specifier);
    }
    catalog.implied = implied;
    catalog
}

/// A finding for each import from `$app/env/*` that `src/env` does not declare.
#[salsa::tracked]
pub(super) fn undeclared_imports(db: &dyn Db, root: File) -> Vec<Finding> {
    let Some(declarations) = declarations(db, root).as_ref().filter(|it| it.is_whole) else {
        return Vec::new();
    };
    let file = project::relative(db, declarations.file);
    let imported = reachable_sources(db, root).iter().flat_map(|file| imports(db, *file));
    imported
        .filter(|(name, from, _)| {
            from.starts_with("$app/") && !declarations.variables.contains_key(name)
        })
        .map(|(name, _, place)| {
            let message =
                format!("`{name}` is imported, but {file} does not declare it. Add it there.");
            Finding::new(Code::UndeclaredEnv, place.clone(), message)
        })
        .collect()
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
        let entries = lookup.entries(object);
        found.is_whole = !entries.is_partial;
        for entry in &entries.known {
            found.variables.insert(entry.name.to_owned(), declaration(&lookup, entry));
        }
    }
    Some(found)
}

fn declaration<'db>(lookup: &Lookup<'db>, entry: &Entry<'db>) -> Declaration {
    let option = |name: &str| lookup.property(entry.value, name);
    let is_public = match option("public") {
        Fact::Absent => Some(false),
        flag => flag.known().and_then(|it| match lookup.settle(it)?.expr.kind {
            ExprKind::Bool(is_public) => Some(is_public),
            _ => None,
        }),
    };
    let (secret, is_server_side) =
        ((is_public == Some(true)).then_some(false), is_public == Some(false));
    let required = match option("schema") {
        Fact::Absent => Some(true),
        schema => schema.known().and_then(|schema| schemas::is_required(lookup, schema)),
    };
    let written = option("description").and_then(|it| lookup.string(it));
    let description = written.known().or_else(|| entry.summary());
    Declaration { required, secret, is_server_side, description, place: Some(entry.place()) }
}
