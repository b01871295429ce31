//! `dead-script`: a script, target, recipe or task that is not defined where its command runs.

use agentsmap_db::history::Subject;
use agentsmap_db::{File, project};
use agentsmap_protocol::Code;
use agentsmap_text::tasks::Runner;
use agentsmap_text::wording;

use super::operands::{Proof, is_stand_in};
use super::site::Site;
use super::task_files::{Names, defined};
use super::task_texts::Tool;
use crate::claim::Claim;
use crate::claims::claims;
use crate::dead::{Dead, Evidence, NewName};
use crate::hedges::Doubt;
use crate::past;
use crate::sentence::{has_any, words};

/// With one of these, the words around a command may say where it runs.
const PLACES: &str = "cd|dir|directory|folder|inside|package|within|workspace";

pub(super) fn check<'a>(
    site: &Site<'_, 'a>,
    tool: Tool,
    name: &'a str,
    proof: Proof,
) -> Option<Dead<'a>> {
    let Site { db, document, claim, .. } = *site;
    if !is_plain(name) || name.contains(['.', '/', '@']) || !site.sees_all() {
        return None;
    }
    let all = defined(db, site.top(), tool);
    let here: Vec<_> = site.folders.iter().flat_map(|it| in_reach(site, tool, all, *it)).collect();
    if all.is_empty() || here.iter().any(|(_, names)| names.may_have(name)) {
        return None;
    }
    let is_sure = proof == Proof::Absence && !is_stand_in(name) && claim.doubt < Doubt::Unproven;
    let (file, noun) = tool.nouns();
    let owners: Vec<_> = all.iter().filter(|(_, names)| names.may_have(name)).collect();
    if let Some((owner, names)) = owners.first() {
        let (folder, own) = here.first()?;
        let is_misplaced = site.is_pinned || is_listed_with(site, own, &owners);
        let [folder, owner] = [folder, owner].map(|it| site.show(it.path(db)));
        return (is_sure && is_misplaced && names.has(name)).then(|| Dead {
            code: Code::DeadScript,
            name,
            message: format!(
                "The {file} in {folder} has no {noun} `{name}`. The one in {owner} has."
            ),
            nearest: None,
            evidence: Evidence::Absence,
        });
    }
    // The folder's own file may be one that git ignores.
    if site.is_pinned && here.is_empty() {
        return None;
    }
    let subject = tool.vocabulary().map(|it| Subject::Defined(it, name.to_owned()));
    let removal = match is_sure {
        true => subject.and_then(|it| past::ever(db, document, it)),
        false => Some(past::since_written(db, document, claim, name, subject?)?),
    };
    let new_name = removal.as_ref().and_then(|it| past::new_name(db, it, tool.vocabulary()?, name));
    // `npm test` has no such short form for another name.
    let before = claim.text.get(..claim.range_of(name).start - claim.start).unwrap_or_default();
    let is_short = before.contains("npm ") && !before.contains("pnpm ") && !before.contains(" run");
    let new_name = new_name.map(if is_short { NewName::Elsewhere } else { NewName::InPlace });
    let known = if site.is_pinned { here } else { all.iter().collect() };
    let names = || known.iter().flat_map(|(_, names)| names.iter());
    let longer = || names().find(|other| other.starts_with(name) || name.starts_with(other));
    Some(Dead {
        code: Code::DeadScript,
        name,
        message: format!("No {file} has a {noun} `{name}`."),
        nearest: wording::nearest(name, names()).or_else(longer).map(str::to_owned),
        evidence: Evidence::of(removal, new_name),
    })
}

/// The finding for a package, a program or an environment that is none of the `known` ones.
pub(super) fn check_among<'a>(
    site: &Site<'_, 'a>,
    name: &'a str,
    known: &[String],
    lack: &str,
) -> Option<Dead<'a>> {
    let is_dead = is_plain(name)
        && !known.is_empty()
        && !known.iter().any(|it| it == name)
        && site.claim.doubt < Doubt::Unproven
        && !is_stand_in(name)
        && site.sees_all();
    is_dead.then(|| Dead {
        code: Code::DeadScript,
        name,
        message: format!("{lack} `{name}`."),
        nearest: wording::nearest(name, known.iter().map(String::as_str)).map(str::to_owned),
        evidence: Evidence::Absence,
    })
}

fn is_plain(name: &str) -> bool {
    name.starts_with(|it: char| it.is_alphabetic() || it == '@')
        && name.ends_with(char::is_alphanumeric)
        && name.contains(char::is_lowercase)
        && !name.contains("..")
        && name.chars().all(|letter| letter.is_alphanumeric() || "-_:./@".contains(letter))
}

/// make reads only its own folder, mise every folder above, and the others the nearest with a file.
fn in_reach<'n>(
    site: &Site<'_, '_>,
    tool: Tool,
    all: &'n [(File, Names)],
    folder: File,
) -> Vec<&'n (File, Names)> {
    let (folders, files) = match tool {
        Tool::Recipes(Runner::Make) => (1, 1),
        Tool::Mise => (usize::MAX, usize::MAX),
        _ => (usize::MAX, 1),
    };
    let above = project::upwards(site.db, folder.path(site.db)).take(folders);
    above.filter_map(|folder| all.iter().find(|it| it.0 == folder)).take(files).collect()
}

/// Whether the command stands in a list of the tasks in `own`: two others there run nowhere else, and
/// nothing around points at one of the `owners`.
fn is_listed_with(site: &Site<'_, '_>, own: &Names, owners: &[&(File, Names)]) -> bool {
    let Site { db, document, claim, .. } = *site;
    let (before, after) = claim.line(document.text(db).unwrap_or_default());
    let comments: Vec<_> = site.lines_above().filter(|it| it.starts_with('#')).collect();
    let around = [&claim.heading, &claim.lead_in, &claim.sentence.whole(), before, after];
    let around = words(&format!("{} {}", around.join(" "), comments.join(" ")));
    let is_named = |(owner, _): &&(File, Names)| {
        let path = project::in_app(db, site.top(), owner.path(db));
        path.split('/').any(|part| around.contains(&words(part)))
    };
    if claim.folder.is_some() || has_any(&around, PLACES) || owners.iter().any(is_named) {
        return false;
    }
    let is_beside = |it: &&Claim| {
        (it.form, &it.heading, &it.lead_in) == (claim.form, &claim.heading, &claim.lead_in)
    };
    let names = claims(db, document).iter().filter(is_beside).filter_map(|other| {
        let (program, rest) = other.text.trim().split_once(' ')?;
        let name = rest.trim_start_matches("run ").split(' ').next();
        name.filter(|_| claim.text.trim().starts_with(program))
    });
    let only_here = names.filter(|it| own.has(it) && !owners.iter().any(|owner| owner.1.has(it)));
    only_here.take(2).count() == 2
}
