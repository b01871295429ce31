//! Findings in the text that people write around the block. A false alarm is worse than a miss, so
//! each rule reports only what can hardly mean anything else.

mod claims;
mod conflicts;
mod hedges;
mod lookup;
mod paths;
mod placeholders;
mod routes;
mod scripts;
mod sentence;
mod servers;
mod silence;

use agentsmap_protocol::Code;
pub(crate) use silence::silencer;

use crate::database::Db;
use crate::inputs::{File, tree};
use crate::manifest::{drift, shown_plan};
use crate::model::{Finding, Place, Remedy};
use crate::{project, settings, wording};

const NAMES: &[&str] = &["AGENTS.md", "AGENTS.local.md"];
/// The files in these are samples, and say nothing of the project.
const SAMPLES: &[&str] =
    &["__fixtures__", "fixture", "fixtures", "template", "templates", "testdata", "third_party"];
/// For one document. Nobody reads more, and each costs a search of the project.
const MAX_FINDINGS: usize = 200;
/// A nested file with more dead names than this was copied from another project.
const MAX_NESTED_FINDINGS: usize = 15;

#[salsa::tracked]
pub(crate) fn findings(db: &dyn Db) -> Vec<Finding> {
    documents(db).iter().flat_map(|document| check(db, *document)).cloned().collect()
}

/// The project's instruction files. Without one at the root, or an app, it is not searched.
#[salsa::tracked]
pub(crate) fn documents(db: &dyn Db) -> Vec<File> {
    let root = File::at(db, project::root(db));
    let patterns = settings::settings(db, root).patterns.iter().map(String::as_str);
    let names: Vec<&str> = NAMES
        .iter()
        .copied()
        .chain(patterns.filter(|name| name.ends_with(".md") && !name.contains(['/', '\\'])))
        .collect();
    let is_ours =
        names.iter().any(|name| project::holds(db, root, name)) || !project::apps(db).is_empty();
    let mut found = if is_ours { tree::files_named(db, root, &names) } else { Vec::new() };
    found.retain(|file| {
        let path = project::relative(db, *file);
        // Someone else wrote a skill that is installed in an agent's folder.
        let is_installed = path.as_str().starts_with('.') && path.as_str().contains("/skills/");
        !is_installed && !path.as_str().split('/').any(|part| SAMPLES.contains(&part))
    });

    let targets = shown_plan(db).outputs.iter().map(|output| File::at(db, &output.path));
    let real = found.into_iter().map(|file| File::behind(db, file.path(db))).chain(targets);
    let mut real: Vec<File> =
        real.filter(|file| file.path(db).starts_with(root.path(db))).collect();
    real.sort_by_key(|file| file.path(db));
    real.dedup();
    real
}

#[salsa::tracked]
fn check(db: &dyn Db, document: File) -> Vec<Finding> {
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
    let whole = over_budget(db, document).into_iter().chain(conflicts::conflicts(db, document));
    whole.chain(drift::orphan(db, document)).chain(dead).take(MAX_FINDINGS).collect()
}

/// A target's size is judged with its new block, elsewhere.
fn over_budget(db: &dyn Db, document: File) -> Option<Finding> {
    let folder =
        project::owner(db, document).map_or(File::at(db, project::root(db)), |app| app.root);
    let (size, budget) = (document.text(db)?.len(), settings::settings(db, folder).budget);
    let is_target = || shown_plan(db).outputs.iter().any(|output| output.path == document.path(db));
    (size as u64 > budget && !is_target()).then(|| {
        let message = format!(
            "{} has {size} bytes, over the budget of {budget}; an agent may not read it all. Move a part to a file of \
             its own, or raise `budget` in .agents-md.json.",
            project::relative(db, document)
        );
        Finding::new(Code::OverBudget, Place::start(document), message)
    })
}

/// Something that a claim names, and that is gone.
struct Dead<'a> {
    code: Code,
    /// A slice of the claim's text.
    name: &'a str,
    /// Says what is missing.
    message: String,
    nearest: Option<String>,
}

impl Dead<'_> {
    fn finding(self, document: File, claim: &claims::Claim) -> Finding {
        let start = claim.start + (self.name.as_ptr() as usize - claim.text.as_ptr() as usize);
        let otherwise =
            format!("Correct it, or put `<!-- {} -->` on the line above.", claims::SILENCER);
        let message =
            format!("{} {}", self.message, wording::suggest(self.nearest.as_deref(), &otherwise));
        Finding::new(self.code, Place::bytes(document, start..start + self.name.len()), message)
            .with(self.nearest.map(|nearest| Remedy::replace(self.name, &nearest)))
    }
}
