//! `dead-script`: a script, target or recipe that no file in the project defines. A command may be
//! meant for any of its folders, so all of them count.

use std::collections::BTreeSet;

use agentsmap_db::history::{Subject, Vocabulary};
use agentsmap_db::{File, project, tree};
use agentsmap_packages as packages;
use agentsmap_protocol::Code;
use agentsmap_text::tasks::Runner::{Just, Make};
use agentsmap_text::wording;

use crate::claim::Claim;
use crate::db::Db;
use crate::dead::{Dead, Evidence, NewName};
use crate::hedges::Doubt;
use crate::placeholders::has_placeholder;
use crate::{lookup, past};

/// These are scripts even without `run`, where any other word may be a program or a built-in.
const USUAL_SCRIPTS: &[&str] = &[
    "build",
    "check",
    "dev",
    "e2e",
    "fmt",
    "format",
    "lint",
    "preview",
    "start",
    "test",
    "typecheck",
];
/// These are the package managers' own commands, whatever scripts a project had.
const COMMANDS: &[&str] =
    &["add", "audit", "create", "deploy", "init", "install", "pack", "publish", "setup", "version"];
/// Programs that are not named as their package is.
const PROGRAMS: &[&str] =
    &["biome", "changeset", "playwright", "tsc", "tsgo", "svelte-kit", "wrangler"];

pub(super) fn check<'a>(db: &dyn Db, document: File, claim: &'a Claim) -> Vec<Dead<'a>> {
    claim.commands().filter_map(|words| check_command(db, document, claim, &words)).collect()
}

fn check_command<'a>(
    db: &dyn Db,
    document: File,
    claim: &Claim,
    words: &[&'a str],
) -> Option<Dead<'a>> {
    let (vocabulary, name, is_script) = match *words {
        ["npm", "run" | "run-script", name, ..] | ["npm", name @ ("test" | "start"), ..] => {
            (Vocabulary::Scripts, name, true)
        }
        ["bun" | "pnpm" | "yarn", "run", name, ..] => (Vocabulary::Scripts, name, true),
        ["bun", "test" | "build", ..] | ["yarn", "check", ..] => return None,
        ["bun" | "pnpm" | "yarn", name, ..] if !COMMANDS.contains(&name) => {
            (Vocabulary::Scripts, name, name.contains(':') || USUAL_SCRIPTS.contains(&name))
        }
        ["make", name] => (Vocabulary::Tasks(Make), name, true),
        ["just", name] => (Vocabulary::Tasks(Just), name, true),
        _ => return None,
    };
    let is_plain = name.starts_with(char::is_alphabetic)
        && name.ends_with(char::is_alphanumeric)
        && name.chars().all(|letter| letter.is_alphanumeric() || "-_:".contains(letter))
        && !words.contains(&"--if-present");
    let known =
        is_plain.then(|| defined(db, File::at(db, project::top(db)), vocabulary))?.as_ref()?;
    if known.contains(name) || runs_without_a_script(db, document, claim, words[0], name) {
        return None;
    }
    let is_generic =
        ["command", "script", "target", "task"].contains(&name) || has_placeholder(name);
    let subject = Subject::Defined(vocabulary, name.to_owned());
    let removal = match is_script && !is_generic && claim.doubt <= Doubt::Files {
        true => past::ever(db, document, subject),
        false => Some(past::since_written(db, document, claim, name, subject)?),
    };
    let new_name = removal.as_ref().and_then(|it| past::new_name(db, it, vocabulary, name));
    // `npm test` has no such short form for another name.
    let is_short = words[..2] == ["npm", name];
    let new_name = new_name.map(if is_short { NewName::Elsewhere } else { NewName::InPlace });
    let what = match vocabulary {
        Vocabulary::Tasks(Make) => "Makefile has a target",
        Vocabulary::Tasks(Just) => "justfile has a recipe",
        _ => "package.json has a script",
    };
    let names = || known.iter().map(String::as_str);
    let longer = || names().find(|other| other.starts_with(name) || name.starts_with(other));
    Some(Dead {
        code: Code::DeadScript,
        name,
        message: format!("No {what} `{name}`."),
        nearest: wording::nearest(name, names()).or_else(longer).map(str::to_owned),
        evidence: Evidence::of(removal, new_name),
    })
}

/// npm has scripts of its own, Bun also runs a file, and make also builds one.
fn runs_without_a_script(
    db: &dyn Db,
    document: File,
    claim: &Claim,
    runner: &str,
    name: &str,
) -> bool {
    let has_file = |is_it: &dyn Fn(&str) -> bool| {
        let folder = claim.folder.as_deref().unwrap_or(".");
        lookup::bases(db, document).iter().any(|base| {
            let folder = File::at(db, &agentsmap_protocol::normalize(&base.path(db).join(folder)));
            folder.entries(db).iter().any(|entry| is_it(&entry.name))
        })
    };
    let is_source = |file: &str| file.strip_prefix(name).is_some_and(|it| it.starts_with('.'));
    let is_module = |file: &str| is_source(file) && file.trim_end_matches('x').ends_with(['s']);
    match (runner, name) {
        ("npm" | "yarn", "env") => true,
        ("npm" | "pnpm", "start") => has_file(&|file| file == "server.js"),
        ("npm", "restart") => true,
        ("bun", _) => is_program(db, name) || has_file(&is_module),
        ("pnpm" | "yarn", _) => is_program(db, name),
        ("make", _) => has_file(&|file| is_source(file) && !file.ends_with(".md")),
        _ => false,
    }
}

/// Bun, pnpm and Yarn also run an installed package's program.
fn is_program(db: &dyn Db, name: &str) -> bool {
    let manifests = tree::files_named(db, File::at(db, project::top(db)), &["package.json"]);
    let mut packages = manifests
        .iter()
        .filter_map(|file| packages::package_json(db, File::at(db, file.folder(db))).as_ref());
    PROGRAMS.contains(&name)
        || packages.any(|package| {
            let names = ["dependencies", "devDependencies", "bin"]
                .into_iter()
                .filter_map(|key| package[key].as_object())
                .flatten();
            names.map(|(known, _)| known).any(|known| {
                let mut parts = known.split(['@', '/']);
                parts.any(|part| part == name || part.strip_suffix("-cli") == Some(name))
            })
        })
}

/// `None` if there is no such file, or one may define names that cannot be read from it.
#[salsa::tracked]
fn defined(db: &dyn Db, top: File, vocabulary: Vocabulary) -> Option<BTreeSet<String>> {
    let file_names = match vocabulary {
        Vocabulary::Tasks(runner) => runner.file_names(),
        _ => &["package.json"],
    };
    let files = Some(tree::files_named(db, top, file_names))
        .filter(|files| !files.is_empty() && tree::tree(db, top).is_complete)
        .filter(|_| !tree::has_closed_folder(db, top))?;
    let mut names = BTreeSet::new();
    for file in files {
        if let Vocabulary::Tasks(runner) = vocabulary {
            let tasks = Some(runner.tasks(file.text(db)?)).filter(|tasks| !tasks.is_partial)?;
            names.extend(tasks.list.iter().map(|task| task.name.to_owned()));
        } else {
            let package = packages::package_json(db, File::at(db, file.folder(db))).as_ref()?;
            names.extend(
                package["scripts"].as_object().into_iter().flatten().map(|it| it.0.clone()),
            );
        }
    }
    Some(names)
}
