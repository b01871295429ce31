//! The env vars that the app reads, and those that override its `runtimeConfig`.

use agentsmap_code::env::Declaration;
use agentsmap_code::env::catalog::Catalog;
use agentsmap_code::lookup::{Lookup, Value};
use agentsmap_db::File;
use agentsmap_syntax::ExprKind;
use heck::ToShoutySnakeCase;

use super::config::Config;
use super::files::own_sources;
use super::layers::layers;
use crate::{Db, reach};

#[salsa::tracked]
pub(super) fn catalog(db: &dyn Db, root: File) -> Catalog {
    let mut catalog = Catalog::default();
    catalog.public_prefixes = vec!["NUXT_PUBLIC_".to_owned(), "VITE_".to_owned()];
    catalog.built_in = &["BASE_URL"];
    for layer in layers(db, root) {
        let config = Config::of(db, layer.root);
        let options = config.get("runtimeConfig");
        catalog.is_partial |= options.is_unknown();
        if let Some(options) = options.known() {
            declare(&config.lookup, options, "NUXT", &mut catalog);
        }
    }
    catalog.scan(db, reach::with_imports(db, root, own_sources(db, root).clone()));
    catalog
}

/// The key `public.apiBase` takes its value from `NUXT_PUBLIC_API_BASE`, if that is set.
fn declare<'db>(lookup: &Lookup<'db>, object: Value<'db>, prefix: &str, catalog: &mut Catalog) {
    let entries = lookup.entries(object);
    catalog.is_partial |= entries.is_partial;
    for entry in entries.known {
        let name = format!("{prefix}_{}", entry.name.to_shouty_snake_case());
        match lookup.settle(entry.value).filter(|it| matches!(it.expr.kind, ExprKind::Object(_))) {
            Some(inner) => {
                let step = || {
                    declare(lookup, inner, &name, catalog);
                    Some(())
                };
                lookup.once(inner.file, &format!("key {}", inner.expr.at.0), None, || {
                    lookup.descend(step)
                });
            }
            None => {
                let declaration = Declaration {
                    description: entry.summary(),
                    place: Some(entry.place()),
                    ..Declaration::default()
                };
                catalog.declared.entry(name).or_insert(declaration);
            }
        }
    }
}
