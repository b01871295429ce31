//! `dead-script`: a script, target or recipe that no file in the project defines. A command may be
//! meant for any of its folders, so all of them count.

use std::collections::BTreeSet;

use agentsmap_db::{File, project, tree};
use agentsmap_frameworks::Db;
use agentsmap_protocol::Code;
use agentsmap_text::tasks::{
    self,
    Runner::{Just, Make},
};
use agentsmap_text::wording;

use crate::claims::{Claim, Form};
use crate::dead::Dead;
use crate::placeholders::has_placeholder;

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
/// Programs that are not named as their package is.
const PROGRAMS: &[&str] =
    &["biome", "changeset", "playwright", "tsc", "tsgo", "svelte-kit", "wrangler"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Runner {
    Package,
    Tasks(tasks::Runner),
}

pub(super) fn check<'a>(db: &dyn Db, claim: &'a Claim) -> Vec<Dead<'a>> {
    let commands = claim.text.split(['&', ';', '|']).filter(|_| claim.form != Form::Link);
    commands.filter_map(|command| check_command(db, command)).collect()
}

fn check_command<'a>(db: &dyn Db, command: &'a str) -> Option<Dead<'a>> {
    let words: Vec<&str> =
        command.split_whitespace().skip_while(|word| *word == "$" || word.contains('=')).collect();
    let is_usual = |name: &str| name.contains(':') || USUAL_SCRIPTS.contains(&name);
    let (runner, name) = match words[..] {
        ["npm", "run" | "run-script", name, ..] | ["npm", name @ "test", ..] => {
            (Runner::Package, name)
        }
        ["bun" | "pnpm" | "yarn", "run", name, ..] if !is_program(db, name) => {
            (Runner::Package, name)
        }
        ["bun", "test" | "build", ..] | ["yarn", "check", ..] => return None,
        ["bun" | "pnpm" | "yarn", name, ..] if is_usual(name) => (Runner::Package, name),
        ["make", name] => (Runner::Tasks(Make), name),
        ["just", name] => (Runner::Tasks(Just), name),
        _ => return None,
    };
    let is_plain = name.starts_with(char::is_alphabetic)
        && name.ends_with(char::is_alphanumeric)
        && name.chars().all(|letter| letter.is_alphanumeric() || "-_:".contains(letter));
    let is_generic = ["command", "script", "target", "task"].contains(&name)
        || has_placeholder(name)
        || command.contains("--if-present");
    let known = defined(db, File::at(db, project::top(db)), runner)
        .as_ref()
        .filter(|_| is_plain && !is_generic)?;
    (!known.contains(name)).then(|| {
        let what = match runner {
            Runner::Package => "package.json has a script",
            Runner::Tasks(Make) => "Makefile has a target",
            Runner::Tasks(Just) => "justfile has a recipe",
        };
        let longer = || {
            known
                .iter()
                .map(String::as_str)
                .find(|other| other.starts_with(name) || name.starts_with(other))
        };
        let nearest = wording::nearest(name, known.iter().map(String::as_str))
            .or_else(longer)
            .map(str::to_owned);
        Dead { code: Code::DeadScript, name, message: format!("No {what} `{name}`."), nearest }
    })
}

/// Bun, pnpm and Yarn also run an installed package's program.
fn is_program(db: &dyn Db, name: &str) -> bool {
    let manifests = tree::files_named(db, File::at(db, project::top(db)), &["package.json"]);
    let mut packages = manifests
        .iter()
        .filter_map(|file| project::package_json(db, File::at(db, file.folder(db))).as_ref());
    PROGRAMS.contains(&name)
        || packages.any(|package| {
            let names = ["dependencies", "devDependencies", "bin"]
                .into_iter()
                .filter_map(|key| package[key].as_object())
                .flatten();
            names
                .map(|(known, _)| known)
                .any(|known| known.split(['@', '/']).any(|part| part == name))
        })
}

/// `None` if there is no such file, or one may define names that cannot be read from it.
#[salsa::tracked]
fn defined(db: &dyn Db, top: File, runner: Runner) -> Option<BTreeSet<String>> {
    let file_names: &[&str] = match runner {
        Runner::Package => &["package.json"],
        Runner::Tasks(runner) => runner.file_names(),
    };
    let files = Some(tree::files_named(db, top, file_names))
        .filter(|files| !files.is_empty() && tree::tree(db, top).is_complete)?;
    let mut names = BTreeSet::new();
    for file in files {
        match runner {
            Runner::Package => {
                let package = project::package_json(db, File::at(db, file.folder(db))).as_ref()?;
                names.extend(
                    package["scripts"]
                        .as_object()
                        .into_iter()
                        .flatten()
                        .map(|(name, _)| name.clone()),
                );
            }
            Runner::Tasks(runner) => {
                let tasks = Some(runner.tasks(file.text(db)?)).filter(|tasks| !tasks.is_partial)?;
                names.extend(tasks.list.iter().map(|task| task.name.to_owned()));
            }
        }
    }
    Some(names)
}
