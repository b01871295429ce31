//! `dead-name`: a function, type, class or env var that the project defined and no longer has. A name
//! that it never defined may be a library's, and is left alone.

use agentsmap_db::history::{Subject, Vocabulary};
use agentsmap_db::{File, project};
use agentsmap_frameworks::Db;
use agentsmap_protocol::Code;

use crate::claim::Claim;
use crate::dead::{Dead, Evidence, NewName};
use crate::hedges::Doubt;
use crate::mentions::{is_used_outside_code, mentions};
use crate::{lookup, past, written};

pub(super) fn check<'a>(db: &dyn Db, document: File, claim: &'a Claim) -> Option<Dead<'a>> {
    written::names(claim).into_iter().find_map(|name| check_name(db, document, claim, name))
}

fn check_name<'a>(db: &dyn Db, document: File, claim: &Claim, name: &'a str) -> Option<Dead<'a>> {
    let mentions = mentions(db);
    if mentions.is_partial || mentions.spellings.contains_key(name) {
        return None;
    }
    let mut respelled = mentions.spellings.iter().filter(|(other, defined_in)| {
        claim.doubt <= Doubt::Files && !defined_in.is_empty() && is_misspelling(name, other)
    });
    let evidence = match (respelled.next(), respelled.next()) {
        (Some((right, _)), None) => Evidence::Spelling(right.clone()),
        _ => {
            let subject = Subject::Defined(Vocabulary::Code, name.to_owned());
            let removal = past::since_written(db, document, claim, name, subject)?;
            if lookup::is_unseen(db, past::file_at(db, &removal.path).path(db)) {
                return None;
            }
            let new_name = past::new_name(db, &removal, Vocabulary::Code, name);
            Evidence::of(Some(removal), new_name.map(NewName::InPlace))
        }
    };
    let top = File::at(db, project::outermost(db));
    // People also name a component or a module by its file.
    let is_alive =
        lookup::ends_a_path(db, top, name, false) || is_used_outside_code(db, top, name.to_owned());
    let message = format!("`{name}` is not in the code.");
    (!is_alive).then_some(Dead { code: Code::DeadName, name, message, nearest: None, evidence })
}

/// A class and its instance, or a constant and its key, differ in case on purpose. So the names must
/// start alike, and each must mix both cases.
fn is_misspelling(name: &str, other: &str) -> bool {
    let is_mixed = |it: &str| it.contains(char::is_lowercase) && it.contains(char::is_uppercase);
    name.eq_ignore_ascii_case(other) && name[..1] == other[..1] && is_mixed(name) && is_mixed(other)
}
