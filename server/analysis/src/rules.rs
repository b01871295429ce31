//! Where the code breaks the project's binding rules.

use std::ops::Range;
use std::path::{Path, PathBuf};

use agentsmap_claims::rules::{self, Binding};
use agentsmap_db::positions::position;
use agentsmap_db::{File, Finding, Place, project};
use agentsmap_index::corpus::{self, Group};
use agentsmap_index::outline;
use agentsmap_protocol::{BindingRule, Code, RelativePath};
use agentsmap_rules::{Globs, Key, uses};

use crate::Database;
use crate::change::is_generated;
use crate::documents::Db;

/// Longer lines differ early enough.
const MAX_LINE_CHARS: usize = 200;

pub(crate) struct Breach {
    pub file: File,
    pub range: Range<usize>,
    value: String,
}

impl Database {
    /// Each rule, with how often the code breaks it.
    pub fn rules(&self) -> Vec<BindingRule> {
        rules::all(self).iter().map(|it| describe(self, it)).collect()
    }

    /// The sentences of the rules about a file at `path`, which need not exist.
    pub fn rules_at(&self, path: &Path) -> Vec<String> {
        let bears_on_it = |it: &&Binding| {
            let own = RelativePath::between(&it.folder, path);
            let is_locked = || Globs::new(it.rule.values(Key::NoEdit)).matches(own.as_str());
            it.coverage()(path) && (it.rule.values(Key::NoUse).next().is_some() || is_locked())
        };
        rules::all(self).iter().filter(bears_on_it).map(|it| it.rule.sentence.clone()).collect()
    }

    /// The file and the subject of each use here that a rule of `today` forbids. So the code of an
    /// earlier commit is judged by a rule that came later.
    pub fn breaches_of_rules_in(&self, today: &Self) -> Vec<(PathBuf, String)> {
        let own = rules::all(self);
        let is_new = |it: &&Binding| !own.iter().any(|old| forbids_the_same(old, it));
        let found = rules::all(today).iter().filter(is_new).flat_map(|it| breaches(self, it));
        let key = |it: Breach| {
            (
                it.file.path(self).to_path_buf(),
                format!("{} {}", Code::BrokenRule, subject(self, &it)),
            )
        };
        found.map(key).collect()
    }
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
    if found.is_empty() || is_generated(db, file) {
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
fn subject(db: &dyn Db, Breach { file, range, value }: &Breach) -> String {
    let text = file.text(db).unwrap_or_default();
    let line: String =
        text[line_around(text, range.start)].trim().chars().take(MAX_LINE_CHARS).collect();
    format!("{value}\0{line}")
}

fn line_around(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1);
    start..text[offset..].find(['\n', '\r']).map_or(text.len(), |end| offset + end)
}

fn forbids_the_same(one: &Binding, other: &Binding) -> bool {
    let entries = |it: &Binding| {
        it.rule.entries.iter().map(|it| (it.key, it.value.clone())).collect::<Vec<_>>()
    };
    (&one.folder, &one.scope, entries(one)) == (&other.folder, &other.scope, entries(other))
}

fn describe(db: &dyn Db, binding: &Binding) -> BindingRule {
    let (rule, document) = (&binding.rule, File::at(db, &binding.document));
    let values = |key: Key| rule.values(key).map(str::to_owned).collect::<Vec<_>>();
    let found = rule.values(Key::NoUse).next().map(|_| breaches(db, binding));
    BindingRule {
        file: project::relative(db, document).clone(),
        line: position(db, document, rule.sentence_start).0,
        sentence: rule.sentence.clone(),
        no_run: values(Key::NoRun),
        no_edit: values(Key::NoEdit),
        no_use: values(Key::NoUse),
        r#in: values(Key::In),
        except: values(Key::Except),
        count: found.as_ref().map(Vec::len),
        files: found.map(|it| it.chunk_by(|a, b| a.file == b.file).count()),
    }
}
