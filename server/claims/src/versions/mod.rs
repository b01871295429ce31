//! `wrong-version`: a version of a package, a runtime or a toolchain that none of the project's files
//! asks for.

mod pins;
mod statements;

use std::collections::BTreeSet;

use agentsmap_db::{File, Finding, Place, Remedy, project};
use agentsmap_index::manifests::{Role, lists_packages};
use agentsmap_protocol::Code;

use self::pins::{Pin, by_name, numbers};
use self::statements::{Statement, statements};
use crate::db::Db;
use crate::documents;
use crate::hedges::Doubt;
use crate::passages::passages;

/// A number that is further from the real version than this is a count, as in "Next 3 steps".
const MAX_DISTANCE: u32 = 6;
/// Each statement is compared with all the others.
const MAX_STATEMENTS: usize = 200;

pub(super) fn check(db: &dyn Db, document: File) -> Vec<Finding> {
    let (right, wrong): (Vec<_>, Vec<_>) = stated(db, document).partition(holds);
    let mut seen = BTreeSet::new();
    let reported = wrong.iter().filter(|it| {
        // A document that also gives the right version is comparing the two.
        let is_compared = right.iter().any(|other| {
            let differs = other.version.iter().zip(&it.version).any(|(a, b)| a != b);
            other.key == it.key && differs && !other.is_least && !it.is_least
        });
        let is_stated = wrong.iter().any(|other| {
            other.key == it.key
                && !other.may_date_a_feature
                && it.version.starts_with(&other.version)
        });
        it.doubt <= Doubt::Files
            && !is_compared
            && is_stated
            && !is_tested(db, it)
            && seen.insert((it.passage, it.key, &it.version))
    });
    reported.filter_map(|it| finding(db, document, it)).collect()
}

/// The offset of each version that the document gives.
pub(super) fn starts(db: &dyn Db, document: File) -> impl Iterator<Item = usize> {
    stated(db, document).map(|it| it.range.start)
}

fn stated(db: &dyn Db, document: File) -> impl Iterator<Item = Statement<'_>> {
    let prose = passages(db, document).iter().filter(|it| !it.is_fence);
    let numbered = prose.filter(|it| it.text.contains(|it: char| it.is_ascii_digit()));
    numbered
        .flat_map(move |it| statements(it, by_name(db, File::at(db, project::top(db)))))
        .take(MAX_STATEMENTS)
}

/// One file that agrees is enough.
fn holds(statement: &Statement<'_>) -> bool {
    let Statement { pins, version, is_least, .. } = statement;
    let has_floor = pins.iter().any(|it| it.role == Role::Required);
    pins.iter().any(|pin| {
        // "Next.js 16.0" names all of 16.
        let is_line = pin.role == Role::Package && matches!(version[..], [major, 0] if major > 0);
        pin.allows(if is_line { &version[..1] } else { version })
            // To pick a later version is not to need it.
            || *is_least && !has_floor && pin.is_above(version)
    })
}

/// Whether a workflow sets up that very version, as in `node-version: [20, 22]`.
fn is_tested(db: &dyn Db, statement: &Statement<'_>) -> bool {
    if statement.pins.iter().all(|it| it.role == Role::Package) {
        return false;
    }
    let folder = File::at(db, project::top(db)).child(db, ".github").child(db, "workflows");
    let texts = folder.entries(db).iter().filter_map(|it| folder.child(db, &it.name).text(db));
    let settings = texts.flat_map(str::lines).filter_map(|line| line.split_once(':'));
    let mut values = settings.filter(|(name, _)| {
        let name = name.trim_start_matches([' ', '-']);
        let rest = name.strip_prefix(statement.key).map(|it| it.trim_start_matches(['-', '_']));
        matches!(rest, Some("" | "version")) || statement.key == "rust" && name == "toolchain"
    });
    values.any(|(_, value)| {
        let mut versions = value.split([' ', ',', '[', '"', '\'']).map(numbers);
        versions.any(|it| it.starts_with(&statement.version))
    })
}

fn finding(db: &dyn Db, document: File, statement: &Statement<'_>) -> Option<Finding> {
    let pin = witness(db, document, statement)?;
    let (stated, major) = (&statement.version, *pin.least.first()?);
    let distance = major.abs_diff(*stated.first()?);
    let is_plausible = match (statement.key, major) {
        ("node", _) => distance <= 2 * MAX_DISTANCE,
        // These have stayed at one major version, so another number is something else.
        ("go" | "python" | "rust", _) | (_, 0) => distance == 0 && stated.len() > 1,
        _ => distance <= MAX_DISTANCE,
    };
    let spelled = |parts: &[u32]| Vec::from_iter(parts.iter().map(u32::to_string)).join(".");
    let old = document.text(db)?.get(statement.range.clone())?;
    let message = format!(
        "This says version {old}, but {} asks for `{}` {}{}. Correct it, and what else has changed \
         between the two.",
        project::relative(db, pin.file),
        pin.name,
        spelled(&pin.least),
        if pin.fixed == 0 { " or later" } else { "" },
    );
    let remedy = Remedy::replace(old, &spelled(&pin.least[..stated.len().min(pin.least.len())]));
    let place = Place::bytes(document, statement.range.clone());
    let finding = Finding::new(Code::WrongVersion, place, message).with([remedy]);
    is_plausible.then_some(finding)
}

/// The pin that best shows the statement to be wrong.
fn witness<'a>(db: &dyn Db, document: File, statement: &Statement<'a>) -> Option<&'a Pin> {
    let home = documents::home(db, document).path(db);
    // The runtime of some tool or example deep in the repository is not the project's.
    let is_near = |pin: &Pin| {
        let folder = pin.file.folder(db);
        home.starts_with(folder) || folder.strip_prefix(home).is_ok_and(|it| it.iter().count() <= 2)
    };
    let pins = statement.pins.iter().filter(|it| it.role == Role::Package || is_near(it));
    pins.min_by_key(|pin| {
        let is_apt = match statement.is_least {
            true => pin.role == Role::Required,
            false if statement.is_tag => !lists_packages(pin.file.name(db)),
            false => pin.fixed > 0,
        };
        (!is_apt, !pin.file.path(db).starts_with(home))
    })
}
