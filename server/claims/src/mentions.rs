//! The names that the documents write, and where the code defines them.

use std::collections::BTreeSet;
use std::ops::Range;

use agentsmap_db::{File, project};
use agentsmap_index::corpus::{self, Group};
use agentsmap_index::{is_code, is_env_example, may_have, names};

use crate::claim::Form;
use crate::claims::claims;
use crate::db::Db;
use crate::documents::{instruction_files, is_skill};
use crate::written;

/// A name with more definitions than this gets no lens.
const MAX_NAMESAKES: usize = 3;

/// A file, and bytes of its text.
type Spot = (File, Range<usize>);

/// The files whose words the checks may ask for, so that several threads can work them out first.
pub fn files_to_index(db: &dyn Db) -> Vec<File> {
    match wanted(db).is_empty() {
        true => Vec::new(),
        false => corpus::files(db, searched(db), Group::Code).collect(),
    }
}

/// The folder in which names are looked for.
pub(super) fn searched(db: &dyn Db) -> File {
    File::at(db, project::outermost(db))
}

/// The name that a document writes at `offset`.
pub fn name_at(db: &dyn Db, document: File, offset: usize) -> Option<&str> {
    let written = instruction_files(db).contains(&document).then(|| written_in(db, document))?;
    written.iter().find(|(_, it)| (it.start..=it.end).contains(&offset)).map(|(name, _)| &**name)
}

/// Where the code defines a name that a document writes.
pub fn definitions_of(db: &dyn Db, name: &str) -> Vec<Spot> {
    let found = names::definitions(db, searched(db), name.to_owned());
    found.iter().map(|(file, own)| (*file, own.span.clone())).collect()
}

/// Each definition in `file` that documents name, with the places that do.
pub fn named_definitions(db: &dyn Db, file: File) -> Vec<(Range<usize>, Vec<Spot>)> {
    if !is_code(file.name(db)) || !wanted(db).iter().any(|name| may_have(db, file, name)) {
        return Vec::new();
    }
    let places = |name: &str| {
        let places = instruction_files(db).iter().flat_map(|&document| {
            let names = written_in(db, document).iter().filter(|it| it.0 == name);
            names.map(move |(_, range)| (document, range.clone()))
        });
        places.collect()
    };
    let mut found = Vec::from_iter(names::defined_in(db, file));
    // A lens on every read of a variable, or on each of many namesakes, would only be noise.
    found.retain(|(name, own)| {
        wanted(db).contains(name)
            && match own.is_env {
                true => is_env_example(file.name(db)),
                false => definitions_of(db, name).len() <= MAX_NAMESAKES,
            }
    });
    found.dedup_by_key(|(name, _)| name);
    found.iter().map(|(name, own)| (own.span.clone(), places(name))).collect()
}

#[salsa::tracked]
fn written_in(db: &dyn Db, document: File) -> Vec<(String, Range<usize>)> {
    let claims = claims(db, document).iter().filter(|_| !is_skill(db, document));
    let names = claims.filter(|claim| claim.form == Form::Code).flat_map(|claim| {
        written::names(claim).into_iter().map(|name| (name.to_owned(), claim.range_of(name)))
    });
    names.collect()
}

#[salsa::tracked]
fn wanted(db: &dyn Db) -> BTreeSet<String> {
    let names = instruction_files(db).iter().flat_map(|document| written_in(db, *document));
    names.map(|(name, _)| name.clone()).collect()
}
