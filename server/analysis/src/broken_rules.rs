//! Where the code breaks the project's binding rules.

use std::ops::Range;

use agentsmap_claims::rules::{self, Binding};
use agentsmap_db::{File, Finding, Place, project};
use agentsmap_index::corpus::{self, Group};
use agentsmap_index::outline;
use agentsmap_protocol::Code;
use agentsmap_rules::{Key, uses};

use crate::change::generated;
use crate::documents::Db;

/// Longer lines differ early enough.
const MAX_LINE_CHARS: usize = 200;

pub(crate) struct Breach {
    pub file: File,
    pub range: Range<usize>,
    value: String,
}

#[salsa::tracked]
pub(crate) fn findings(db: &dyn Db) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for binding in rules::all(db) {
        let document = project::relative(db, File::at(db, &binding.document));
        for breach in breaches(db, binding) {
            let message = format!(
                "`{}` breaks a rule of {document}: {}",
                breach.value, binding.rule.sentence
            );
            let place = Place::bytes(breach.file, breach.range.clone());
            findings
                .push(Finding::new(Code::BrokenRule, place, message).about(&subject(db, &breach)));
        }
    }
    findings
}

/// The start of the subjects that each rule gives. A use is no news if its rule has only just come.
pub(crate) fn names(db: &dyn Db) -> impl Iterator<Item = String> {
    let values = rules::all(db).iter().flat_map(|it| it.rule.values(Key::NoUse));
    values.map(|value| format!("{} {value}", Code::BrokenRule))
}

pub(crate) fn breaches(db: &dyn Db, binding: &Binding) -> Vec<Breach> {
    let (covers, root) = (binding.coverage(), File::at(db, project::root(db)));
    // Rust keeps tests inside their source files. They are spared if its other tests are.
    let spares_tests = !covers(&binding.folder.join("tests/any.rs"));
    let mut found = Vec::new();
    for value in binding.rule.values(Key::NoUse) {
        let holders = corpus::holders(db, root, Group::Code, uses::word(value));
        for file in holders.filter(|it| covers(it.path(db))) {
            let breach = |range: &Range<usize>| Breach {
                file,
                range: range.clone(),
                value: value.to_owned(),
            };
            found.extend(uses_in(db, file, value.to_owned(), spares_tests).iter().map(breach));
        }
    }
    found.sort_by_key(|it| (it.file.path(db), it.range.start));
    found.dedup_by_key(|it| (it.file, it.range.start));
    found
}

#[salsa::tracked]
fn uses_in(db: &dyn Db, file: File, value: String, spares_tests: bool) -> Vec<Range<usize>> {
    let text = file.text(db).unwrap_or_default();
    let mut found =
        outline(db, file).as_ref().map(|it| uses::find(text, it, &value)).unwrap_or_default();
    if found.is_empty() || generated::evidence(db, file).is_some() {
        return Vec::new();
    }
    if let Some(outline) =
        outline(db, file).as_ref().filter(|_| spares_tests && text.contains("#[cfg("))
    {
        let tests = uses::inline_tests(text, outline);
        found.retain(|range| !tests.iter().any(|it| it.contains(&range.start)));
    }
    if text.contains(Code::SILENCER) {
        found.retain(|range| {
            let line = line_around(text, range.start);
            let above = text[..line.start].lines().next_back().unwrap_or_default().trim_start();
            let is_above = above.starts_with(['/', '#']) && above.contains(Code::SILENCER);
            !is_above && !text[line].contains(Code::SILENCER)
        });
    }
    found
}

/// The line tells a new use from the old ones in its file.
pub(crate) fn subject(db: &dyn Db, Breach { file, range, value }: &Breach) -> String {
    let text = file.text(db).unwrap_or_default();
    let line: String =
        text[line_around(text, range.start)].trim().chars().take(MAX_LINE_CHARS).collect();
    format!("{value}\0{line}")
}

fn line_around(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1);
    start..text[offset..].find(['\n', '\r']).map_or(text.len(), |end| offset + end)
}
