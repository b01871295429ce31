//! Env vars: reads of `process.env`, and the config's `env`.

use agentsmap_code::env::Declaration;
use agentsmap_code::env::catalog::Catalog;
use agentsmap_db::File;

use super::{config, sources};
use crate::Db;

pub(super) const PUBLIC_PREFIX: &str = "NEXT_PUBLIC_";

#[salsa::tracked]
pub(super) fn catalog(db: &dyn Db, root: File) -> Catalog {
    let (sources, inlined) = (sources::sources(db, root), &config::config(db, root).env);
    let mut catalog = Catalog::default();
    catalog.public_prefixes = vec![PUBLIC_PREFIX.to_owned()];
    catalog.built_in = &[
        "NEXT_RUNTIME",
        "NEXT_PHASE",
        "NEXT_DEPLOYMENT_ID",
        "TURBOPACK",
        "__NEXT_ROUTER_BASEPATH",
    ];
    catalog.is_partial = inlined.is_unknown();
    catalog.scan(db, sources);
    for (name, place) in inlined.clone().known().unwrap_or_default() {
        let declaration =
            Declaration { secret: Some(false), place: Some(place), ..Declaration::default() };
        catalog.declared.entry(name).or_insert(declaration);
    }
    catalog
}
