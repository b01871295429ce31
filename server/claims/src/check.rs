//! All the findings of one document.

use agentsmap_db::{File, Finding, project};
use agentsmap_frameworks::Db;

use crate::{claims, conflicts, hedges, lookup, paths, routes, scripts};

/// The most findings for one document. Nobody reads more, and each costs a search of the project.
pub const MAX_FINDINGS: usize = 200;
/// A nested file with more dead names than this was copied from another project.
const MAX_NESTED_FINDINGS: usize = 15;

#[salsa::tracked]
pub fn findings(db: &dyn Db, document: File) -> Vec<Finding> {
    let _span = tracing::info_span!("claims", file = %project::relative(db, document)).entered();
    let claims = claims::claims(db, document).iter();
    let dead = claims.filter(|claim| lookup::runs_here(db, claim)).flat_map(|claim| {
        let named = (claim.doubt == hedges::Doubt::None).then(|| {
            paths::check(db, document, claim).or_else(|| routes::check(db, document, claim))
        });
        let dead = named.flatten().into_iter().chain(scripts::check(db, claim));
        dead.map(move |dead| dead.finding(document, claim))
    });
    let mut dead: Vec<Finding> = dead.take(MAX_FINDINGS).collect();
    let folder = File::at(db, document.folder(db));
    let is_home =
        folder.path(db) == project::root(db) || project::holds(db, folder, "package.json");
    if !is_home && dead.len() > MAX_NESTED_FINDINGS {
        dead.clear();
    }
    conflicts::conflicts(db, document).into_iter().chain(dead).collect()
}
