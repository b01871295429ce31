//! Env vars: reads of `process.env`, t3-env's schemas, and the config's `env`.

use agentsmap_code::env::Declaration;
use agentsmap_code::env::catalog::Catalog;
use agentsmap_db::{File, Part};
use agentsmap_protocol::EnvVar;

use super::{config, files};
use crate::Db;
use crate::libraries::t3;

pub(super) const PUBLIC_PREFIX: &str = "NEXT_PUBLIC_";

#[salsa::tracked]
pub(super) fn variables(db: &dyn Db, root: File) -> Part<EnvVar> {
    let (sources, inlined) = (files::sources(db, root), &config::config(db, root).env);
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
    catalog.scan(db, sources, |lookup, _, meaning| t3::is_environment(lookup, meaning));
    t3::declare(db, sources, &mut catalog);
    for (name, place) in inlined.clone().known().unwrap_or_default() {
        let declaration =
            Declaration { secret: Some(false), place: Some(place), ..Declaration::default() };
        catalog.declared.entry(name).or_insert(declaration);
    }
    Part::of(|notes| catalog.variables(db, root, notes))
}
