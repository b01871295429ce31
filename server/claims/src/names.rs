//! `dead-name`: a function, type, class or env var that the project defined and no longer has. A name
//! that it never defined may be a library's, and is left alone.

use agentsmap_db::File;
use agentsmap_db::history::{Subject, Vocabulary};
use agentsmap_index::corpus;
use agentsmap_index::names;
use agentsmap_protocol::Code;

use crate::claim::Claim;
use crate::db::Db;
use crate::dead::{Dead, Evidence, NewName};
use crate::hedges::Doubt;
use crate::mentions::{definitions_of, searched};
use crate::{lookup, past, written};

pub(super) fn check<'a>(db: &dyn Db, document: File, claim: &'a Claim) -> Option<Dead<'a>> {
    written::names(claim).into_iter().find_map(|name| check_name(db, document, claim, name))
}

fn check_name<'a>(db: &dyn Db, document: File, claim: &Claim, name: &'a str) -> Option<Dead<'a>> {
    let top = searched(db);
    if names::is_used(db, top, name.to_owned()) || corpus::is_partial(db, top) {
        return None;
    }
    let may_be_misspelled = claim.doubt <= Doubt::Files && is_mixed(name);
    let spellings = may_be_misspelled.then(|| names::spellings(db, top, name.to_owned()));
    let mut respelled = spellings
        .into_iter()
        .flatten()
        .filter(|other| is_misspelling(name, other) && !definitions_of(db, other).is_empty());
    let evidence = match (respelled.next(), respelled.next()) {
        (Some(right), None) => Evidence::Spelling(right.clone()),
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
    // People also name a component or a module by its file.
    let is_alive =
        lookup::ends_a_path(db, top, name, false) || names::is_configured(db, top, name.to_owned());
    let message = format!("`{name}` is not in the code.");
    (!is_alive).then_some(Dead { code: Code::DeadName, name, message, nearest: None, evidence })
}

/// A class and its instance, or a constant and its key, differ in case on purpose. So the names must
/// start alike, and each must mix both cases.
fn is_misspelling(name: &str, other: &str) -> bool {
    name != other && name[..1] == other[..1] && is_mixed(other)
}

fn is_mixed(name: &str) -> bool {
    name.contains(char::is_lowercase) && name.contains(char::is_uppercase)
}
