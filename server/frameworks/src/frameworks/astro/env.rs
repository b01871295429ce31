//! The env vars that the config's schema declares or the app reads.

use agentsmap_code as code;
use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::env::{Declaration, Read};
use agentsmap_code::lookup::{Lookup, Meaning, Value};
use agentsmap_db::{Fact, File, Place};
use agentsmap_syntax::{ExprKind, Imported};

use super::config;
use super::files::reachable_sources;
use crate::Db;

const BUILT_IN: &[&str] = &["ASSETS_PREFIX", "BASE_URL", "SITE"];

#[salsa::tracked]
pub(super) fn catalog(db: &dyn Db, root: File) -> Catalog {
    let mut catalog = Catalog::default();
    catalog.built_in = BUILT_IN;
    catalog.public_prefixes = config::config(db, root).public_prefixes.clone().unwrap_or_default();
    let lookup = Lookup::new(db, config::file(db, root).unwrap_or(root));
    // Astro 4 has the schema under `experimental`.
    for path in [&["env", "schema"][..], &["experimental", "env", "schema"]] {
        match config::setting(&lookup, root, path) {
            Fact::Known(schema) => declare(&lookup, schema, &mut catalog),
            Fact::Unknown => catalog.is_partial = true,
            Fact::Absent => {}
        }
    }

    let files = reachable_sources(db, root);
    catalog.scan(db, files);
    catalog.scan_named(db, files, |_, name, meaning| {
        name != "getSecret"
            && matches!(meaning, Meaning::Package { specifier, .. } if is_of_astro(specifier))
    });
    for &file in files {
        let Some(module) = code::scanned(db, file) else { continue };
        for import in module.imports.iter().filter(|it| is_of_astro(&it.specifier)) {
            if let Imported::Name(name) = &import.imported
                && !(import.type_only || name == "getSecret" || name == "default")
            {
                catalog.add_read(name, Place::syntax(file, import.at), false);
            }
        }
        for read in secrets_in(db, file) {
            catalog.add_read(&read.name, read.place.clone(), read.has_fallback);
        }
    }
    catalog
}

#[salsa::tracked]
pub(super) fn secrets_in(db: &dyn Db, file: File) -> Vec<Read> {
    code::env::reads_through(db, file, "getSecret", |specifier| specifier == "astro:env/server")
}

fn is_of_astro(specifier: &str) -> bool {
    specifier.starts_with("astro:env/")
}

fn declare<'db>(lookup: &Lookup<'db>, schema: Value<'db>, catalog: &mut Catalog) {
    let entries = lookup.entries(schema);
    catalog.is_partial |= entries.is_partial;
    for entry in entries.known {
        let declaration = Declaration {
            description: entry.property.comment.clone(),
            place: Some(entry.place()),
            ..field(lookup, entry.value).unwrap_or_default()
        };
        catalog.declared.insert(entry.name.to_owned(), declaration);
    }
}

/// `envField.string({ … })`, or the object that it gives.
fn field<'db>(lookup: &Lookup<'db>, value: Value<'db>) -> Option<Declaration> {
    let mut options = lookup.settle(value)?;
    if let ExprKind::Call(call) = &options.expr.kind {
        lookup.follow(options.part(&call.callee)).name_in("astro")?;
        options = options.part(call.arguments.first()?);
    }
    let option = |key: &str| {
        let value = lookup.property(options, key).and_then(|it| lookup.settle(it).into());
        value.and_then(|value| Fact::Known(&value.expr.kind))
    };
    let required = match (option("optional"), option("default")) {
        (Fact::Known(ExprKind::Bool(true)), _) => Some(false),
        (_, Fact::Known(ExprKind::Str(_) | ExprKind::Number | ExprKind::Bool(_))) => Some(false),
        (Fact::Absent | Fact::Known(ExprKind::Bool(false)), Fact::Absent) => Some(true),
        _ => None,
    };
    let access = lookup.property(options, "access").and_then(|it| lookup.string(it));
    let secret = access.known().map(|access| access == "secret");
    Some(Declaration { required, secret, ..Declaration::default() })
}
