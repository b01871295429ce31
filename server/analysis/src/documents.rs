//! The files that an agent reads, and what is wrong in each.

use agentsmap_claims as claims;
use agentsmap_db::{File, Finding, Place, project, settings};
use agentsmap_frameworks::apps;
use agentsmap_manifest::{drift, shown_plan};
use agentsmap_protocol::Code;

/// The database as a query needs it that asks of both the apps and the hand-written text.
#[salsa::db]
pub(crate) trait Db: agentsmap_frameworks::Db + claims::Db {}

#[salsa::tracked]
pub(crate) fn findings(db: &dyn Db) -> Vec<Finding> {
    let of_document = |&document: &File| {
        let whole = over_budget(db, document).into_iter().chain(drift::orphan(db, document));
        whole.chain(claims::findings(db, document).iter().cloned()).take(claims::MAX_FINDINGS)
    };
    documents(db).iter().flat_map(of_document).collect()
}

pub(crate) fn conflicts_in_targets(db: &dyn Db) -> Vec<Finding> {
    let targets = shown_plan(db).outputs.iter().map(|output| File::at(db, &output.path));
    targets.flat_map(|target| claims::conflicts(db, target)).collect()
}

/// The hand-written files and the targets, behind any links.
#[salsa::tracked]
pub(crate) fn documents(db: &dyn Db) -> Vec<File> {
    let written = claims::instruction_files(db).iter().copied();
    let targets = shown_plan(db).outputs.iter().map(|output| File::at(db, &output.path));
    let mut all: Vec<File> = written
        .chain(targets)
        .filter(|file| file.path(db).starts_with(project::root(db)))
        .collect();
    all.sort_by_key(|file| file.path(db));
    all.dedup();
    all
}

/// A target's size is judged with its new block, elsewhere.
fn over_budget(db: &dyn Db, document: File) -> Option<Finding> {
    let folder = apps::owner(db, document).map_or(File::at(db, project::root(db)), |app| app.root);
    let (size, budget) = (document.text(db)?.len(), settings::settings(db, folder).budget);
    let is_target =
        || shown_plan(db).outputs.iter().any(|it| it.is_expected && it.path == document.path(db));
    (size as u64 > budget && !is_target() && claims::is_main_file(db, document)).then(|| {
        let message = format!(
            "{} has {size} bytes, over the budget of {budget}; an agent may not read it all. Move a part to a file of \
             its own, or raise `budget` in .agents-md.json.",
            project::relative(db, document)
        );
        Finding::new(Code::OverBudget, Place::start(document), message)
    })
}
