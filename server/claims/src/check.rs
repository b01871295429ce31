//! All the findings of one document.

use agentsmap_db::{File, Finding, project};
use rustc_hash::FxHashSet;

use crate::claim::{Claim, Form};
use crate::claims::claims;
use crate::db::Db;
use crate::dead::{Dead, Evidence};
use crate::hedges::Doubt;
use crate::{
    anchors, commands, conflicts, dependencies, documents, generators, lookup, managers, modules,
    names, paths, routes, rules, scopes, versions,
};

/// The most findings for one document. Nobody reads more, and each costs a search of the project.
pub const MAX_FINDINGS: usize = 200;
/// A nested file with more dead names than this was copied from another project.
const MAX_NESTED_FINDINGS: usize = 15;

#[salsa::tracked]
pub fn findings(db: &dyn Db, document: File) -> Vec<Finding> {
    let _span = tracing::info_span!("claims", file = %project::relative(db, document)).entered();
    let is_skill = documents::is_skill(db, document);
    let claims = claims_to_check(db, document);
    let dead = claims.flat_map(|claim| check(db, document, claim).map(move |dead| (claim, dead)));
    // A span such as `./boot.sh` is both a path and a command, and so may be a line of a drawn tree.
    let mut places = FxHashSet::default();
    let dead = dead.filter(|(claim, dead)| places.insert(claim.range_of(dead.name).start));
    let mut dead: Vec<_> = dead.take(MAX_FINDINGS).collect();

    let is_unproven = |(_, dead): &(&Claim, Dead<'_>)| matches!(dead.evidence, Evidence::Absence);
    let folder = File::at(db, document.folder(db));
    let is_home =
        folder.path(db) == project::root(db) || project::holds(db, folder, "package.json");
    let is_copied =
        !is_home && dead.iter().filter(|it| is_unproven(it)).count() > MAX_NESTED_FINDINGS;
    dead.retain(|it| !(is_copied && is_unproven(it)));

    let mut findings = conflicts::conflicts(db, document);
    findings.extend(dead.into_iter().map(|(claim, dead)| dead.finding(document, claim)));
    findings.extend(scopes::check(db, document));
    findings.extend(rules::mistakes(db, document));
    if !is_skill && !is_copied {
        findings.extend(dependencies::check(db, document));
        findings.extend(versions::check(db, document));
        findings.extend(managers::check(db, document));
    }
    generators::point_to_sources(db, document, &mut findings);
    findings
}

/// The offset of each name, path, link, command, version and glob that [`findings`] looks at.
pub fn statement_starts(db: &dyn Db, document: File) -> Vec<usize> {
    let is_url = |claim: &Claim| claim.form == Form::Link && claim.text.contains("://");
    let claims = claims_to_check(db, document).filter(|claim| !is_url(claim));
    let mut starts: Vec<usize> = claims.map(|claim| claim.start).collect();
    starts.extend(scopes::starts(db, document));
    if !documents::is_skill(db, document) {
        starts.extend(versions::starts(db, document));
    }
    starts
}

fn claims_to_check(db: &dyn Db, document: File) -> impl Iterator<Item = &Claim> {
    let is_skill = documents::is_skill(db, document);
    claims(db, document)
        .iter()
        .filter(move |claim| !is_skill || claim.form == Form::Link)
        .filter(move |claim| claim.form == Form::Branch || lookup::runs_here(db, claim))
}

fn check<'a>(
    db: &dyn Db,
    document: File,
    claim: &'a Claim,
) -> impl Iterator<Item = Dead<'a>> + use<'a> {
    let route = || routes::check(db, document, claim).filter(|_| claim.doubt == Doubt::None);
    let named = paths::check(db, document, claim).or_else(route);
    let named = named.or_else(|| anchors::check(db, document, claim));
    let named = named.or_else(|| names::check(db, document, claim));
    let named = named.or_else(|| modules::check(db, document, claim));
    named.into_iter().chain(commands::check(db, document, claim))
}
