//! Python's modules, tests and tox environments.

use agentsmap_db::history::Subject;
use agentsmap_db::{File, tree};
use agentsmap_protocol::Code;

use super::flags::Flags;
use super::operands::{self, Proof, is_stand_in};
use super::site::Site;
use super::tasks;
use crate::dead::{Dead, Evidence};
use crate::hedges::Doubt;
use crate::{lookup, past};

/// Checks `pkg.mod`. It may be a library's, unless its package is here or history had it.
pub(super) fn module<'a>(site: &Site<'_, 'a>, name: &'a str) -> Option<Dead<'a>> {
    let Site { db, document, claim, .. } = *site;
    let (package, _) = name.split_once('.')?;
    let path = name.replace('.', "/");
    let is_plain = name.chars().all(|it| it.is_alphanumeric() || "._".contains(it))
        && name.split('.').all(|it| !it.is_empty());
    if !is_plain || !site.sees_all() || lookup::ends_a_path(db, site.top(), &path, false) {
        return None;
    }
    let homes = site.folders.iter().flat_map(|it| [*it, it.child(db, "src")]);
    let homes: Vec<File> = homes.filter(|it| tree::has_entry(db, *it, package)).collect();
    let file = format!("{path}.py");
    if homes.iter().any(|it| lookup::may_exist(db, &it.path(db).join(&file), false)) {
        return None;
    }
    let is_ours = homes.iter().any(|it| tree::has_entry(db, it.child(db, package), "__init__.py"));
    let subject = Subject::Path { exact: vec![file.clone()], ending: Some(file.clone()) };
    let removal = match is_ours && claim.doubt == Doubt::None && !is_stand_in(&path) {
        true => past::ever(db, document, subject),
        false => Some(past::since_written(db, document, claim, name, subject)?),
    };
    Some(Dead {
        code: Code::DeadPath,
        name,
        message: format!("The module `{name}` has no file `{file}`."),
        nearest: None,
        evidence: Evidence::of(removal, None),
    })
}

/// A test file is often made up to show the form, so only history or a missing folder counts.
pub(super) fn pytest<'a>(site: &Site<'_, 'a>, words: &[&'a str]) -> Vec<Dead<'a>> {
    let takes_value = |flag: &str| flag.starts_with("--") && !flag.contains('=') || flag == "-k";
    let tests = words.windows(2).filter(|it| !takes_value(it[0]));
    let paths = tests.filter_map(|it| it[1].split("::").next());
    let check = |path: &'a str| {
        let is_needed = match path.rsplit_once('/') {
            Some((folder, name)) if name.contains('.') => site.enter(folder).is_none(),
            other => other.is_some(),
        };
        operands::check(site, path, Proof::absence_if(is_needed))
    };
    paths.filter(|it| it.contains('/') || it.ends_with(".py")).filter_map(check).collect()
}

/// tox makes environments out of factors, so one is dead only if its config lacks a factor altogether.
pub(super) fn tox<'a>(site: &Site<'_, 'a>, words: &[&'a str]) -> Option<Dead<'a>> {
    let mut known = Vec::new();
    for file in site.files_named(&["tox.ini", "tox.toml", "setup.cfg", "pyproject.toml"]) {
        let text = file.text(site.db)?;
        if file.name(site.db).starts_with("tox")
            || text.contains("tool.tox")
            || text.contains("[tox:")
        {
            let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
            known.extend(words.filter(|it| !it.is_empty()).map(str::to_owned));
        }
    }
    let factors =
        Flags::among(words, "-e").values("-e").into_iter().flat_map(|it| it.split([',', '-']));
    let mut named = factors.filter(|it| *it != "py" && it.chars().all(char::is_alphabetic));
    named.find_map(|it| tasks::check_among(site, it, &known, "No tox config has an environment"))
}
