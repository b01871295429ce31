//! `wrong-package-manager`: the document uses one, and the project's files name another.

use agentsmap_db::{File, Finding, Place, project, tree};
use agentsmap_packages as packages;
use agentsmap_protocol::Code;
use agentsmap_text::LOCK_FILES;

use crate::claim::{Claim, Form};
use crate::claims::{MANAGERS, claims};
use crate::db::Db;
use crate::hedges::Doubt;
use crate::lookup;
use crate::sentence::{has_any, words};

/// One finding at most, at the first use, since all have one cause.
pub(super) fn check(db: &dyn Db, document: File) -> Option<Finding> {
    let claims = claims(db, document);
    let uses: Vec<_> =
        claims.iter().flat_map(|it| uses(it).into_iter().map(move |u| (it, u))).collect();
    let bases = if uses.is_empty() { Vec::new() } else { lookup::bases(db, document) };
    let (right, source) = bases.iter().find_map(|folder| chosen_in(db, *folder).first())?;
    let is_right = |name: &str| name.eq_ignore_ascii_case(right);
    let says_right = claims.iter().any(|it| it.text.split_whitespace().any(is_right));
    let folders = &tree::tree(db, File::at(db, project::top(db))).folders;
    let (claim, (name, _)) = uses.iter().find(|(claim, (name, installs))| {
        // Any of them runs a script, and the document may offer a choice.
        let is_offered = uses.iter().any(|(other, (name, other_installs))| {
            is_right(name) && *other_installs && other.heading == claim.heading
        });
        let mut chosen = folders.iter().flat_map(|folder| chosen_in(db, *folder));
        claim.doubt <= Doubt::Files
            && claim.folder.is_none()
            && if *installs { !is_offered } else { !says_right }
            && !chosen.any(|(other, _)| name.eq_ignore_ascii_case(other))
    })?;
    let source = project::relative(db, *source);
    let message = format!(
        "This uses {}, but {source} says that the project uses {right}. Change the commands to {right}.",
        name.to_lowercase()
    );
    Some(Finding::new(
        Code::WrongPackageManager,
        Place::bytes(document, claim.range_of(name)),
        message,
    ))
}

/// Each package manager that the claim uses, and whether it is to install the project's packages.
fn uses(claim: &Claim) -> Vec<(&str, bool)> {
    let is_manager = |word: &str| MANAGERS.iter().any(|it| it.eq_ignore_ascii_case(word));
    if matches!(claim.form, Form::Word | Form::Code) && is_manager(&claim.text) {
        let is_chosen =
            has_any(&words(&claim.sentence.whole()), "package manager|package management");
        return Vec::from_iter(is_chosen.then_some((claim.text.as_str(), true)));
    }
    let uses = claim.commands().filter_map(|words| match words[..] {
        [name, "install" | "i" | "ci", ref flags @ ..] => {
            let is_own = |flag: &&str| flag.starts_with("--") && *flag != "--global";
            flags.iter().all(is_own).then_some((name, true))
        }
        [name @ ("pnpm" | "yarn" | "bun"), "add", ref rest @ ..] => {
            (!rest.contains(&"-g") && !rest.contains(&"--global")).then_some((name, true))
        }
        // Bun is a runtime too, which a project may use beside its package manager.
        [name @ ("npm" | "pnpm" | "yarn"), "run" | "test" | "build" | "dev", ..] => {
            Some((name, false))
        }
        _ => None,
    });
    uses.filter(|(name, _)| MANAGERS.contains(name)).collect()
}

/// What `packageManager` names in this folder, or else its lock files, each with the file that says so.
#[salsa::tracked]
fn chosen_in(db: &dyn Db, folder: File) -> Vec<(&'static str, File)> {
    let has = |name: &str| tree::has_entry(db, folder, name);
    let package =
        has("package.json").then(|| packages::package_json(db, folder).as_ref()).flatten();
    let field = package.and_then(|it| it["packageManager"].as_str()?.split('@').next());
    if let Some(name) = MANAGERS.iter().find(|it| Some(**it) == field) {
        return vec![(name, folder.child(db, "package.json"))];
    }
    let locks = LOCK_FILES.iter().filter(|(file, _)| has(file));
    locks.map(|(file, name)| (*name, folder.child(db, file))).collect()
}
