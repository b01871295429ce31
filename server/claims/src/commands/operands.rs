//! `dead-path`: a file or folder that a command needs.

use agentsmap_db::history::Subject;
use agentsmap_db::{File, Kind, project};
use agentsmap_protocol::{Code, RelativePath, normalize};

use super::flags::Flags;
use super::site::Site;
use crate::dead::{Dead, Evidence, NewName};
use crate::hedges::Doubt;
use crate::placeholders::has_placeholder;
use crate::sentence::is_one_of;
use crate::{lookup, past};

/// The arguments of these are made, removed or somewhere else.
const MAKERS: &str = "cp|curl|docker|echo|gh|git|kubectl|ln|mkdir|mv|rm|scp|ssh|tee|touch|wget";
/// A usage line has these in place of a name.
const STAND_INS: &str =
    "command|crate|dir|file|folder|module|package|path|project|script|target|task|workspace";

/// What it takes to report a missing path.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Proof {
    /// The command cannot run without it.
    Absence,
    /// It may be an output, a built program or an example.
    History,
}

impl Proof {
    pub fn absence_if(is_needed: bool) -> Self {
        if is_needed { Self::Absence } else { Self::History }
    }
}

pub(super) fn is_stand_in(name: &str) -> bool {
    has_placeholder(name) || name.split('/').any(|part| is_one_of(part, STAND_INS))
}

/// Any word that has the form of a path and is not written to.
pub(super) fn check_any<'a>(site: &Site<'_, 'a>, words: &[&'a str]) -> Vec<Dead<'a>> {
    let is_maker = words.first().is_some_and(|it| is_one_of(it, MAKERS));
    let inputs = words.windows(2).filter(|pair| !is_maker && !pair.iter().any(|it| is_output(it)));
    let values = inputs.filter_map(|pair| pair[1].rsplit('=').next()?.split("::").next());
    values.filter(|it| it.contains('/')).filter_map(|it| check(site, it, Proof::History)).collect()
}

pub(super) fn is_output(flag: &str) -> bool {
    flag == "-o" || flag.starts_with('-') && (flag.contains("out") || flag.contains("dest"))
}

/// The site that one of the flags `names` leads to. A folder that is gone is added to `dead`.
pub(super) fn follow<'d, 'a>(
    site: &Site<'d, 'a>,
    flags: &Flags<'a>,
    names: &str,
    dead: &mut Vec<Dead<'a>>,
) -> Option<Site<'d, 'a>> {
    let Some(folder) = flags.values(names).pop() else { return Some(site.clone()) };
    let entered = site.enter(folder);
    if entered.is_none() {
        dead.extend(check(site, folder, Proof::Absence));
    }
    entered
}

pub(super) fn check<'a>(site: &Site<'_, 'a>, word: &'a str, proof: Proof) -> Option<Dead<'a>> {
    let Site { db, document, claim, .. } = *site;
    let path = word.trim_start_matches("./").trim_end_matches('/');
    let is_plain = path.chars().all(|it| it.is_alphanumeric() || "/._-".contains(it))
        && path.contains(char::is_alphabetic)
        && !path.starts_with(['/', '-'])
        && !path.contains("...");
    if !is_plain || !site.sees_all() {
        return None;
    }
    let at = |folder: &File| normalize(&folder.path(db).join(path));
    // A TypeScript file is run under this name once it is built.
    let source = path.strip_suffix(".js").map(|stem| format!("{stem}.ts"));
    let ends_a_path = |path: &str| lookup::ends_a_path(db, site.top(), path, false);
    if site.folders.iter().any(|it| lookup::may_exist(db, &at(it), false))
        || source.is_some_and(|it| ends_a_path(&it))
        || !site.is_pinned && ends_a_path(path)
    {
        return None;
    }

    let folder = *site.folders.first()?;
    let written = |file: File| {
        let path = RelativePath::between(folder.path(db), file.path(db)).to_string();
        let start = if word.starts_with("./") && !path.starts_with("../") { "./" } else { "" };
        format!("{start}{path}{}", if word.ends_with('/') { "/" } else { "" })
    };
    // The writer forgot the `cd`, if the path is right from where the document is.
    let bases = lookup::bases(db, document);
    let mut from_bases = bases.iter().map(at).filter(|it| it.starts_with(project::top(db)));
    let misplaced = from_bases
        .find_map(|it| Some(File::at(db, &it)).filter(|it| *it.kind(db) != Kind::Missing));
    let is_sure = (proof == Proof::Absence || misplaced.is_some() && is_program(site, word))
        && claim.doubt == Doubt::None
        && !is_stand_in(path)
        && !is_made_above(site, path);
    let exact = site.folders.iter().take(8).filter_map(|it| past::from_top(db, &at(it))).collect();
    let may_be_short = !site.is_pinned && path.contains('/') && !path.starts_with("..");
    let subject = Subject::Path { exact, ending: may_be_short.then(|| path.to_owned()) };
    let removal = match is_sure {
        true => past::ever(db, document, subject),
        false => Some(past::since_written(db, document, claim, word, subject)?),
    };
    // What git once tracked and now ignores is still there for whoever runs the project.
    let was = removal.as_ref().map(|it| past::file_at(db, &it.path).path(db));
    if was.is_some_and(|it| lookup::may_exist(db, it, false)) {
        return None;
    }
    let successor = removal.as_ref().and_then(|it| it.successor.as_deref());
    let new_name = successor.and_then(|name| {
        let new = Some(past::file_at(db, name)).filter(|it| *it.kind(db) != Kind::Missing)?;
        let is_from_here = was.is_some_and(|it| *it == *at(&folder));
        Some(if is_from_here {
            NewName::InPlace(written(new))
        } else {
            NewName::Elsewhere(name.into())
        })
    });
    let guess = misplaced.or_else(|| lookup::nearest(db, site.top(), folder.path(db), path));
    let message = match site.is_pinned {
        true => format!("`{word}` does not exist in {}.", site.show(folder.path(db))),
        false => format!("`{word}` does not exist."),
    };
    Some(Dead {
        code: Code::DeadPath,
        name: word,
        message,
        nearest: guess.filter(|it| *it != folder && new_name.is_none()).map(written),
        evidence: Evidence::of(removal, new_name),
    })
}

fn is_program(site: &Site<'_, '_>, word: &str) -> bool {
    site.claim.commands().any(|words| words.first() == Some(&word))
}

/// Whether an earlier command may have made the path, or the folder that it starts in.
fn is_made_above(site: &Site<'_, '_>, path: &str) -> bool {
    let before = site.claim.text.rfind(path).map(|end| &site.claim.text[..end]);
    let makes = |line: &str| {
        line.split_whitespace()
            .any(|it| is_one_of(it, MAKERS) || is_output(it) || it.starts_with('>'))
    };
    let mut lines = site.lines_above().collect::<Vec<_>>().into_iter().chain(before);
    lines.any(|line| makes(line) && path.split('/').any(|part| line.contains(part)))
}
