//! What a whole project says of one name. Words choose the files to read, and few of those are parsed.

use std::collections::BTreeSet;

use agentsmap_db::{Db, File};

use crate::corpus::{Group, holders};
use crate::languages::{self, outline};
use crate::mentions::{line_before, mentions, words_in};
use crate::search::has_phrase;
use crate::vocabulary::{Own, own_names};

/// The most files that are parsed in a search for one name's definitions.
const MAX_PARSED: usize = 16;

/// Whether a file below `top` has the name outside a comment. A string counts, since code may look a
/// name up by one.
#[salsa::tracked(returns(copy))]
pub fn is_used(db: &dyn Db, top: File, name: String) -> bool {
    holders(db, top, Group::Code, &name).any(|file| uses(db, file, &name))
}

/// Whether a config or a template has the name. JSON also holds reports and baselines that outlive the
/// code, so there it must be a whole string, or have the form of an env var.
#[salsa::tracked(returns(copy))]
pub fn is_configured(db: &dyn Db, top: File, name: String) -> bool {
    holders(db, top, Group::Configs, &name).any(|file| {
        match file.name(db).ends_with(".json") && name.contains(char::is_lowercase) {
            true => has_phrase(db, file, &format!("\"{name}\"")),
            false => uses(db, file, &name),
        }
    })
}

fn uses(db: &dyn Db, file: File, name: &str) -> bool {
    let look = |text: &str| {
        mentions(text, name).any(|span| {
            // Only a parser knows whether such a mark starts a comment or stands in a string.
            let before = line_before(text, span.start);
            let is_doubtful = ["//", "/*", "# "].iter().any(|mark| before.contains(mark));
            !is_doubtful || outline(db, file).is_none_or(|it| !it.is_in_comment(span.start))
        })
    };
    file.peek(db, look) == Some(true)
}

/// Each way in which the code writes the name, whatever the case of its letters.
#[salsa::tracked]
pub fn spellings(db: &dyn Db, top: File, name: String) -> BTreeSet<String> {
    let look = |text: &str| -> BTreeSet<String> {
        let found = words_in(text, |word| word.eq_ignore_ascii_case(&name));
        found.map(|span| text[span].to_owned()).collect()
    };
    holders(db, top, Group::Code, &name).filter_map(|file| file.peek(db, look)).flatten().collect()
}

/// The first definition of the name in each file that has one, by path. Of the many files that may use
/// a name only the likeliest are parsed, so an empty list does not show that there is none.
#[salsa::tracked]
pub fn definitions(db: &dyn Db, top: File, name: String) -> Vec<(File, Own)> {
    let ranked = |file| Some((rank(db, file, name.clone())?, file));
    let mut files: Vec<_> = holders(db, top, Group::Code, &name).filter_map(ranked).collect();
    files.sort_by_key(|(rank, file)| (*rank, file.path(db)));
    let first = |(_, file): (Rank, File)| {
        let (_, own) = defined_in(db, file).iter().find(|(other, _)| *other == name)?;
        Some((file, own.clone()))
    };
    let mut found: Vec<_> = files.into_iter().take(MAX_PARSED).filter_map(first).collect();
    found.sort_by_key(|(file, _)| file.path(db));
    found
}

/// The names that a file of code gives to the project.
#[salsa::tracked]
pub fn defined_in(db: &dyn Db, file: File) -> Vec<(String, Own)> {
    let look = |text: &str| {
        let own = own_names(file.name(db), text, outline(db, file)).into_iter();
        own.map(|it| (text[it.span.clone()].to_owned(), it)).collect()
    };
    file.peek(db, look).unwrap_or_default()
}

/// How much a mention looks like a definition, the likeliest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Introduced,
    StartsLine,
    Elsewhere,
}

#[salsa::tracked(returns(copy))]
fn rank(db: &dyn Db, file: File, name: String) -> Option<Rank> {
    let language = languages::of_file(file.name(db));
    let introducers = language.map_or(&[][..], |(it, _)| it.shapes().introducers);
    let look = |text: &str| {
        let ranks = mentions(text, &name).map(|span| {
            let before = line_before(text, span.start).trim_end();
            // A list of imports has names in both of these places.
            match text[span.end..].trim_start().starts_with([',', '}']) {
                false if introducers.iter().any(|it| before.ends_with(it)) => Rank::Introduced,
                false if before.is_empty() => Rank::StartsLine,
                _ => Rank::Elsewhere,
            }
        });
        ranks.min()
    };
    file.peek(db, look)?
}
