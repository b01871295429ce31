//! Follows a line through its `cd`s and wrappers, and hands each command to its program's reader.

use agentsmap_db::File;
use agentsmap_text::tasks::Runner::{Just, Make};

use super::flags::Flags;
use super::operands::{self, Proof};
use super::site::Site;
use super::task_files::defined;
use super::task_texts::Tool;
use super::{cargo, node, python, runners};
use crate::claim::Claim;
use crate::db::Db;
use crate::dead::Dead;
use crate::sentence::is_one_of;

const INTERPRETERS: &str = "bash|node|python|python3|ruby|sh|source|ts-node|tsx|zsh";
const SCRIPTS: &str = "bash|cjs|js|mjs|mts|ps1|py|rb|sh|ts|tsx";
const UV_VALUED: &str =
    "--directory|-C|--project|--package|--with|--extra|--group|--python|-p|--env-file";
const UV_SWITCHES: &str =
    "--frozen|--locked|--no-sync|--all-extras|--all-groups|--dev|--no-dev|--active|--script|-q|-m";

pub(super) fn check_line<'a>(db: &dyn Db, document: File, claim: &'a Claim) -> Vec<Dead<'a>> {
    let commands: Vec<_> = claim.commands().collect();
    let mut dead = Vec::new();
    if commands.is_empty() {
        return dead;
    }
    let has_cd = commands.iter().any(|words| words.first() == Some(&"cd"));
    let mut site = Site::of(db, document, claim, has_cd);
    for words in &commands {
        let Some(here) = &site else { break };
        if let ["cd" | "pushd", folder, ..] = words[..] {
            let next = here.enter(folder);
            if next.is_none() && folder.contains('/') {
                dead.extend(operands::check(here, folder, Proof::History));
            }
            site = next;
        } else {
            check(here, words, &mut dead);
        }
    }
    dead.sort_by_key(|it| it.name.as_ptr());
    dead.dedup_by_key(|it| it.name.as_ptr());
    dead
}

fn check<'a>(site: &Site<'_, 'a>, words: &[&'a str], dead: &mut Vec<Dead<'a>>) -> Option<()> {
    let (&program, rest) = words.split_first()?;
    let mut flags = Flags::default();
    match (program, rest) {
        ("npm" | "pnpm" | "yarn" | "bun", _) => {
            let (site, inner) = node::check(site, program, rest, dead)?;
            check(&site, &inner, dead)?;
        }
        ("npx" | "bunx" | "sudo" | "time", _) => {
            let inner = flags.read(rest, "", "-y|--yes|--bun")?;
            // A package to fetch may have a slash in its name.
            check(
                site,
                Some(inner).filter(|it| it.first().is_some_and(|it| !it.contains('/')))?,
                dead,
            )?;
        }
        ("turbo", _) => node::turbo(site, rest, dead),
        ("nx", _) => dead.extend(node::nx(site, rest)),
        ("make", _) => runners::check(site, Tool::Recipes(Make), rest, dead)?,
        ("just", _) => runners::check(site, Tool::Recipes(Just), rest, dead)?,
        ("poe", _) | ("poetry", ["poe", ..]) => {
            runners::check(site, Tool::Poe, rest.strip_prefix(&["poe"]).unwrap_or(rest), dead)?;
        }
        ("task", _) => {
            let is_used = |tool: &Tool| !defined(site.db, site.top(), *tool).is_empty();
            // Two tools have this name. With both in the project, either may be meant.
            let tools: Vec<_> = [Tool::Task, Tool::Taskipy].into_iter().filter(is_used).collect();
            let [tool] = tools[..] else { return None };
            runners::check(site, tool, rest, dead)?;
        }
        ("mise", ["run" | "r", rest @ ..]) => runners::check(site, Tool::Mise, rest, dead)?,
        ("mise", ["exec" | "x", "--", inner @ ..]) => check(site, inner, dead)?,
        ("uv" | "poetry", _) => {
            let ["run", rest @ ..] = flags.read(rest, UV_VALUED, UV_SWITCHES)? else { return None };
            let inner = flags.read(rest, UV_VALUED, UV_SWITCHES)?;
            let site = operands::follow(site, &flags, "--directory|-C", dead)?;
            match flags.has("-m") {
                true => dead.extend(python::module(&site, inner.first()?)),
                false => check(&site, inner, dead)?,
            }
        }
        ("python" | "python3", ["-m", name, ..]) => {
            dead.extend(python::module(site, name));
            check(site, &rest[1..], dead)?;
        }
        ("uvicorn" | "gunicorn" | "hypercorn" | "daphne", _) => {
            let modules = rest.iter().filter_map(|it| it.split_once(':'));
            let mut apps = modules.filter(|(_, app)| app.starts_with(char::is_alphabetic));
            dead.extend(python::module(site, apps.next()?.0));
        }
        ("pytest", _) => dead.extend(python::pytest(site, words)),
        ("tox", _) => dead.extend(python::tox(site, rest)),
        ("cargo", _) => cargo::check(site, rest, dead)?,
        ("go", _) => go(site, rest, dead)?,
        _ => {
            let script = if is_one_of(program, INTERPRETERS) { *rest.first()? } else { program };
            if script.contains('/') {
                // A program without an extension may be one that a build makes.
                let is_script = script.rsplit_once('.').is_some_and(|it| is_one_of(it.1, SCRIPTS));
                // A bare fence may list files, or say something about one.
                let is_run = script != program || script.starts_with("./");
                dead.extend(operands::check(site, script, Proof::absence_if(is_script && is_run)));
            }
            dead.extend(operands::check_any(&Site { is_pinned: false, ..site.clone() }, words));
        }
    }
    Some(())
}

fn go<'a>(site: &Site<'_, 'a>, words: &[&'a str], dead: &mut Vec<Dead<'a>>) -> Option<()> {
    let site = operands::follow(site, &Flags::among(words, "-C"), "-C", dead)?;
    let command = *words.iter().find(|it| is_one_of(it, "build|generate|install|run|test|vet"))?;
    let is_written = |flag: &str| {
        operands::is_output(flag) || flag.ends_with("profile") || flag.starts_with("--")
    };
    let packages = words.windows(2).filter(|it| it[1].starts_with("./") && !is_written(it[0]));
    // What follows the package of `go run` is the program's own.
    for pair in packages.take(if command == "run" { 1 } else { usize::MAX }) {
        dead.extend(operands::check(&site, pair[1].trim_end_matches("/..."), Proof::Absence));
    }
    Some(())
}
