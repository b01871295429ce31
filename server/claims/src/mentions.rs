//! Where the code has the names that the documents write. One search of each file finds them all.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use agentsmap_db::{Content, File, Kind, project, tree};
use agentsmap_frameworks::Db;
use agentsmap_text::definitions::{Definition, definitions, is_code, is_used_at};
use aho_corasick::AhoCorasick;

use crate::claims::claims;
use crate::documents::{instruction_files, is_skill};
use crate::written;

/// Besides code, files with these extensions may use a name, as may those with none.
const CONFIGS: &[&str] = &[
    "cfg",
    "conf",
    "css",
    "erb",
    "gql",
    "gradle",
    "graphql",
    "hcl",
    "html",
    "ini",
    "json",
    "jsonc",
    "nix",
    "properties",
    "sql",
    "tf",
    "toml",
    "xml",
    "yaml",
    "yml",
];

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Mentions {
    /// Each spelling that the code uses, in any case of its letters, with the files that define it.
    pub spellings: BTreeMap<String, Vec<File>>,
    /// Some code could not be read, so a name that is not here may still exist.
    pub is_partial: bool,
}

#[salsa::tracked]
pub(super) fn mentions(db: &dyn Db) -> Mentions {
    let _span = tracing::info_span!("names").entered();
    let mut all = Mentions::default();
    if searcher(db).is_none() {
        return all;
    }
    let tree = tree::tree(db, File::at(db, project::outermost(db)));
    all.is_partial = !tree.is_complete || tree.folders.iter().any(|it| it.listing(db).is_err());
    for &file in tree.folders.iter().flat_map(|folder| code_in(db, *folder)) {
        let Some(spellings) = spellings_in(db, file) else {
            all.is_partial = true;
            continue;
        };
        for (spelling, is_defined) in spellings {
            let files = all.spellings.entry(spelling.clone()).or_default();
            files.extend(is_defined.then_some(file));
        }
    }
    all
}

/// Whether a config, a template or a script without an extension has the name.
#[salsa::tracked(returns(copy))]
pub(super) fn is_used_outside_code(db: &dyn Db, top: File, name: String) -> bool {
    let may_use = |name: &str| match name.rsplit_once('.') {
        Some((stem, extension)) => CONFIGS.contains(&extension) || stem == "Dockerfile",
        None => !name.chars().all(|letter| letter.is_ascii_uppercase()),
    };
    tree::tree(db, top).folders.iter().any(|folder| {
        let files =
            folder.entries(db).iter().filter(|it| it.kind == Kind::File && may_use(&it.name));
        files.filter_map(|entry| folder.child(db, &entry.name).text(db)).any(|text| {
            text.match_indices(&name).any(|(at, _)| is_used_at(text, &(at..at + name.len())))
        })
    })
}

/// The name that a document writes at `offset`.
pub fn name_at(db: &dyn Db, document: File, offset: usize) -> Option<&str> {
    let written = instruction_files(db).contains(&document).then(|| written_in(db, document))?;
    written.iter().find(|(_, it)| (it.start..=it.end).contains(&offset)).map(|(name, _)| &**name)
}

/// Where the code defines a name that a document writes.
pub fn definitions_of(db: &dyn Db, name: &str) -> Vec<Spot> {
    let files = mentions(db).spellings.get(name).into_iter().flatten();
    let places = files.filter_map(|&file| {
        let found = definitions(file.name(db), file.text(db)?);
        Some((file, range(found.iter().find(|it| it.name == name)?)))
    });
    places.collect()
}

/// A file, and bytes of its text.
type Spot = (File, Range<usize>);

/// Each definition in `file` that documents name, with the places that do.
pub fn named_definitions(db: &dyn Db, file: File) -> Vec<(Range<usize>, Vec<Spot>)> {
    let text = is_code(file.name(db)).then(|| file.text(db)).flatten().unwrap_or_default();
    let named = |definition: &Definition<'_>| {
        let places = instruction_files(db).iter().flat_map(|&document| {
            let names = written_in(db, document).iter().filter(|it| it.0 == definition.name);
            names.map(move |(_, range)| (document, range.clone()))
        });
        (range(definition), places.collect())
    };
    let mut found = definitions(file.name(db), text);
    // A lens on every read of a variable, or on each of many namesakes, would only be noise.
    found.retain(|it| {
        wanted(db).contains(it.name)
            && (!it.is_env || file.name(db).split('.').any(|part| part == "env"))
            && mentions(db).spellings.get(it.name).is_none_or(|files| it.is_env || files.len() <= 3)
    });
    found.dedup_by_key(|it| it.name);
    found.iter().map(named).collect()
}

fn range(definition: &Definition<'_>) -> Range<usize> {
    definition.start..definition.start + definition.name.len()
}

#[salsa::tracked]
fn written_in(db: &dyn Db, document: File) -> Vec<(String, Range<usize>)> {
    let claims = claims(db, document).iter().filter(|_| !is_skill(db, document));
    let names = claims.flat_map(|claim| {
        written::names(claim).into_iter().map(|name| (name.to_owned(), claim.range_of(name)))
    });
    names.collect()
}

#[salsa::tracked]
fn wanted(db: &dyn Db) -> BTreeSet<String> {
    let names = instruction_files(db).iter().flat_map(|document| written_in(db, *document));
    names.map(|(name, _)| name.clone()).collect()
}

#[salsa::tracked(no_eq)]
fn searcher(db: &dyn Db) -> Option<AhoCorasick> {
    let names = Some(wanted(db)).filter(|names| !names.is_empty())?;
    let mut builder = AhoCorasick::builder();
    builder.ascii_case_insensitive(true).kind(Some(aho_corasick::AhoCorasickKind::DFA));
    builder.build(names).ok()
}

#[salsa::tracked]
fn code_in(db: &dyn Db, folder: File) -> Vec<File> {
    let files = folder.entries(db).iter().filter(|it| it.kind == Kind::File && is_code(&it.name));
    files.map(|entry| folder.child(db, &entry.name)).collect()
}

/// Each wanted name in the file, and whether the file defines it. A file that is too large to read was
/// made by a program, and has none.
#[salsa::tracked]
fn spellings_in(db: &dyn Db, file: File) -> Option<Vec<(String, bool)>> {
    let text = match file.content(db) {
        Content::Text(text) => text.as_str(),
        Content::Missing | Content::TooLarge => "",
        Content::Unreadable(_) => return None,
    };
    let matches = searcher(db).iter().flat_map(|searcher| searcher.find_overlapping_iter(text));
    let used = matches.map(|found| found.range()).filter(|range| is_used_at(text, range));
    let used: BTreeSet<&str> = used.map(|range| &text[range]).collect();
    let defined = if used.is_empty() { Vec::new() } else { definitions(file.name(db), text) };
    Some(
        used.iter()
            .map(|name| (name.to_string(), defined.iter().any(|it| it.name == *name)))
            .collect(),
    )
}
