//! `dead-dependency`: a library or tool that a manifest had when the line was written, and that the
//! project has dropped. History lists the few candidates, and only they are looked for in the prose.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use agentsmap_db::history::{Question, Removal, Remover, Subject, Vocabulary};
use agentsmap_db::{File, Finding, Kind, Place, project, tree};
use agentsmap_index::corpus::{self, Group};
use agentsmap_index::manifests::{lists_packages, scope};
use agentsmap_index::speaks_of;
use agentsmap_packages::workspace::SAMPLES;
use agentsmap_protocol::Code;

use crate::claims::SILENCER;
use crate::db::Db;
use crate::hedges::Doubt;
use crate::manifests::{self, key, short_name};
use crate::passages::{Passage, passages};
use crate::sentence::{has_any, is_one_of, words};
use crate::{dead, past};

/// Each mention may cost a search of history.
const MAX_MENTIONS: usize = 50;
/// How many bytes on each side of a name may belong to its import.
const REACH: usize = 200;
/// A sentence with one of these may have been written to tell of the change.
const CHANGES: &str = "from|instead|legacy|migrate|migrated|migrating|migration|old|over|switched";

struct Mention<'a> {
    passage: &'a Passage,
    /// Where it is in the passage's text.
    range: Range<usize>,
    package: &'a str,
}

pub(super) fn check(db: &dyn Db, document: File) -> Vec<Finding> {
    let dropped = dropped(db, document);
    if dropped.is_empty() {
        return Vec::new();
    }
    let mentions = passages(db, document).iter().flat_map(|it| mentions(it, dropped));
    mentions.take(MAX_MENTIONS).filter_map(|it| finding(db, document, &it)).collect()
}

fn finding(db: &dyn Db, document: File, mention: &Mention<'_>) -> Option<Finding> {
    let Mention { passage, range, package } = mention;
    let (top, name) = (File::at(db, project::top(db)), &passage.text[range.clone()]);
    let doubt = passage.doubt(range.clone());
    if doubt == Doubt::All || is_in_use(db, top, name.to_lowercase(), (*package).to_owned()) {
        return None;
    }
    let (text, start) = (document.text(db)?, passage.start + range.start);
    let sentence = passage.sentence(range.start);
    let is_plain = doubt == Doubt::None
        && !sentence.is_unreadable()
        && (passage.is_fence || !has_any(&words(&sentence.whole()), CHANGES));
    // In doubt the whole line must date from then, since one that was rewritten may know better.
    let line = agentsmap_text::lines(text.as_bytes()).find(|line| line.end > start)?.text;
    let said = if is_plain { text.get(start..start + range.len())? } else { text[line].trim() };
    let question = Question {
        document: past::from_top(db, document.path(db))?,
        words: said.to_owned(),
        subject: Subject::Defined(Vocabulary::Dependencies, (*package).to_owned()),
    };
    let removal = db.store().removal(db, top, &question).filter(|it| counts(db, it, package))?;
    // History does not date a line against a change that is not committed.
    if !is_plain && matches!(removal.by, Remover::WorkTree(_)) {
        return None;
    }
    let is_scope = package.starts_with('@') && scope(package).is_none();
    let message = format!(
        "`{package}{}` is in no manifest, though {} had it.{} Name what the project uses now, or put \
         `<!-- {SILENCER} -->` on the line above.",
        if is_scope { "/*" } else { "" },
        project::relative(db, past::file_at(db, &removal.path)),
        dead::story(&removal.by, None),
    );
    let place = Place::bytes(document, start..start + range.len());
    Some(Finding::new(Code::DeadDependency, place, message))
}

/// A sample's manifest is not the project's, and one in a folder that is not walked may be unchanged.
fn counts(db: &dyn Db, removal: &Removal, package: &str) -> bool {
    let file = past::file_at(db, &removal.path);
    let is_gone = || match manifests::needs(db, file) {
        Some(needs) => {
            !needs.iter().any(|it| it.name == package || scope(&it.name) == Some(package))
        }
        None => *file.kind(db) == Kind::Missing,
    };
    !removal.path.split('/').any(|part| SAMPLES.contains(&part))
        && (matches!(removal.by, Remover::Commit { .. }) || is_gone())
}

/// The packages that the project had during the document's life and lacks now, by their names' keys.
#[salsa::tracked]
fn dropped(db: &dyn Db, document: File) -> BTreeMap<String, String> {
    let top = File::at(db, project::top(db));
    let may_ask = project::holds(db, top, ".git") && has_prose(db, document);
    let present = may_ask.then(|| present(db, top).as_ref()).flatten();
    let (Some(present), Some(path)) = (present, past::from_top(db, document.path(db))) else {
        return BTreeMap::new();
    };
    let listed = |document: String| {
        let question = Question { document, words: String::new(), subject: Subject::Dependencies };
        db.store().ask_history(db, top, &question).map(|it| it.dependencies).unwrap_or_default()
    };
    let mut found = BTreeMap::new();
    // What `HEAD` has and the manifests lack was removed by a change that is not committed yet.
    for package in listed(path).into_iter().chain(listed(String::new())) {
        let keys = [Some(&*package), short_name(&package)].into_iter().flatten().map(key);
        for key in keys.filter(|key| key.len() > 2 && !present.contains(key)) {
            found.entry(key).or_insert_with(|| package.clone());
        }
    }
    found
}

#[salsa::tracked(returns(copy))]
fn has_prose(db: &dyn Db, document: File) -> bool {
    !passages(db, document).is_empty()
}

/// The keys of all that the manifests ask for, and of each part of those names: "Jest" lives on in
/// `ts-jest`. `None` if there is no manifest, or one may be unread.
#[salsa::tracked]
fn present(db: &dyn Db, top: File) -> Option<BTreeSet<String>> {
    let (files, mut keys) = (manifests::all(db, top), BTreeSet::new());
    if files.is_empty() || !tree::tree(db, top).is_complete || tree::has_closed_folder(db, top) {
        return None;
    }
    for file in files {
        let needs = manifests::needs(db, *file);
        // A template's manifest often does not parse.
        let is_sample =
            || project::relative(db, *file).as_str().split('/').any(|it| SAMPLES.contains(&it));
        if needs.is_none() && lists_packages(file.name(db)) && !is_sample() {
            return None;
        }
        for name in needs.iter().flatten().map(|it| it.name.as_str()) {
            let parts = name.split('/').chain(name.split(['/', '-', '_', '.']));
            keys.extend(parts.chain([name]).map(key));
        }
    }
    Some(keys)
}

/// Whether code, a config or a file's name still has the word. It is then an ordinary word, a service,
/// or a tool that is installed in another way.
#[salsa::tracked(returns(copy))]
fn is_in_use(db: &dyn Db, top: File, name: String, package: String) -> bool {
    let is_lock = |file: &File| ["lock", "shrinkwrap"].iter().any(|it| file.name(db).contains(it));
    let has = |word: &str, group: Group| {
        let mut files = corpus::holders(db, top, group, word);
        files.any(|it| (group == Group::Code || !is_lock(&it)) && speaks_of(db, it, word))
    };
    let named = key(&name);
    let has_file = |folder: &File| {
        let mut parts = folder.entries(db).iter().flat_map(|it| it.name.split('.'));
        parts.any(|part| key(part.strip_suffix("rc").unwrap_or(part)) == named)
    };
    // Python imports `a-b` as `a_b`, and so does Rust.
    let spellings = BTreeSet::from([name.replace('-', "_"), package.to_lowercase(), name]);
    spellings.iter().any(|word| has(word, Group::Code) || has(word, Group::Configs))
        || tree::tree(db, top).folders.iter().any(has_file)
        || corpus::is_partial(db, top)
}

fn mentions<'a>(passage: &'a Passage, dropped: &'a BTreeMap<String, String>) -> Vec<Mention<'a>> {
    let text = &passage.text;
    let tokens = text.split(|it: char| !it.is_alphanumeric() && !"@/._-".contains(it));
    let tokens = tokens.map(|it| it.trim_end_matches(['.', '/', '-'])).filter(|it| !it.is_empty());
    let range_of = |part: &str| {
        let start = part.as_ptr() as usize - text.as_ptr() as usize;
        start..start + part.len()
    };
    let tokens: Vec<&str> = tokens.collect();
    let mut found = Vec::<Mention<'_>>::new();
    for (index, token) in tokens.iter().enumerate() {
        let range = range_of(token);
        let mut names = Vec::<&str>::new();
        if !passage.is_fence {
            let pair = tokens.get(index + 1).and_then(|it| text.get(range.start..range_of(it).end));
            names.extend(pair.filter(|pair| pair[token.len()..].trim_start() == tokens[index + 1]));
        } else if !is_imported(text, &range) {
            continue;
        }
        // An import may name a part of its package.
        let marks = if passage.is_fence { "/." } else { "/" };
        let starts =
            token.rmatch_indices(|it: char| marks.contains(it)).map(|(at, _)| &token[..at]);
        names.push(token);
        names.extend(starts.filter(|_| passage.is_fence || token.starts_with('@')).take(4));
        // As in "Radix/Tailwind".
        let parts = token.split('/').filter(|it| it.starts_with(char::is_uppercase));
        names.extend(parts.filter(|_| !passage.is_fence && !token.contains('.')).take(4));
        let mention = names.into_iter().find_map(|name| {
            let (package, range) = (dropped.get(&key(name))?, range_of(name));
            let is_new = found.last().is_none_or(|last| last.range.end <= range.start);
            (is_new && (passage.is_fence || is_a_name(passage, &range))).then_some(Mention {
                passage,
                range,
                package,
            })
        });
        found.extend(mention);
    }
    found
}

/// Whether the word at `range` of a fence is what an import loads, in any of the languages.
fn is_imported(text: &str, range: &Range<usize>) -> bool {
    let start = text.floor_char_boundary(range.start.saturating_sub(REACH));
    let before = text[start..range.start].rsplit('\n').next().unwrap_or_default().trim_start();
    let lead = before.trim_end_matches([' ', '(', '"', '\'']);
    let is_quoted = before.ends_with(['"', '\'']);
    let is_own =
        text[range.start..].starts_with(['.', '/']) || text[range.start..].starts_with("@/");
    !is_own
        && match is_quoted {
            true => ["from", "import", "require"].iter().any(|it| lead.ends_with(it)),
            false => {
                let rest = &text[range.end..text.floor_char_boundary(range.end + REACH)];
                let rest = rest.lines().next().unwrap_or_default();
                lead == "from" && rest.starts_with(" import ")
                    || lead == "import" && !rest.contains(" from ")
                    || lead == "use" && rest.starts_with("::")
            }
        }
}

/// Whether the way in which a word is written or placed shows it to be a name.
fn is_a_name(passage: &Passage, range: &Range<usize>) -> bool {
    let name = &passage.text[range.clone()];
    let (before, after) = (passage.sentence(range.start).before, &passage.text[range.end..]);
    let last = before.split_whitespace().next_back().unwrap_or_default().to_lowercase();
    let next = after.split_whitespace().next().unwrap_or_default();
    let stands_alone = !next.starts_with(char::is_alphabetic) || is_one_of(next, "and|for|is|to");
    if name.starts_with(['.', '-', '_', '/']) {
        false
    } else if before.matches('`').count() % 2 == 1 {
        // A longer code span is a command or an expression, unless it names a part of the package.
        before.ends_with('`') && after.starts_with(['`', '/'])
    } else if name.starts_with(char::is_uppercase) {
        // Any word that starts a sentence has a capital.
        !last.is_empty() || stands_alone || name.chars().skip(1).any(char::is_uppercase)
    } else {
        name.contains(['-', '@', '/'])
            || is_one_of(&last, "in|prefer|use|uses|using|via|with") && !name.contains(' ')
    }
}
