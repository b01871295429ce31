//! Words by which a sentence shows that what it names need not exist. They are English.

use super::claims::Form;

/// It is gone, or is not to be there.
const ABSENT: &[&str] = &[
    "absent",
    "archived",
    "deleted",
    "deprecated",
    "dropped",
    "former",
    "formerly",
    "gone",
    "legacy",
    "missing",
    "moved",
    "no longer",
    "obsolete",
    "old",
    "previously",
    "removed",
    "renamed",
    "replaced",
    "replaces",
    "retired",
    "stale",
    "used to",
    "was",
    "were",
    "not exist",
    "doesn't exist",
    "don't exist",
    "not present",
    "not committed",
    "not tracked",
    "not checked in",
    "not yet",
    "gitignored",
    "ignored",
    "untracked",
    "local only",
];
/// It is yet to come, or may not be there.
const UNCERTAIN: &[&str] = &[
    "eventually",
    "future",
    "if any",
    "if it exists",
    "if present",
    "once",
    "optional",
    "optionally",
    "planned",
    "proposed",
    "todo",
    "when present",
    "will",
    "would",
    "exists",
    "auto generated",
    "created",
    "generated",
    "written",
];
/// It is in some other project.
const FOREIGN: &[&str] = &[
    "consumer",
    "downstream",
    "external",
    "other repo",
    "sibling",
    "their",
    "upstream",
    "user's",
    "users'",
    "your",
];
/// Before a name, these forbid it, make it, or offer it as an example.
const NEGATIONS: &[&str] = &[
    "avoid", "don't", "instead", "never", "no", "nor", "not", "rather", "without", "if", "unless",
];
const MAKINGS: &[&str] = &[
    "become",
    "becomes",
    "copies",
    "copy",
    "create",
    "creates",
    "creating",
    "delete",
    "emit",
    "emits",
    "extract",
    "generate",
    "generates",
    "introduce",
    "move",
    "new",
    "output",
    "outputs",
    "produce",
    "produces",
    "remove",
    "rename",
    "save",
    "saved",
    "saves",
    "scaffold",
    "write",
    "writes",
];
const EXAMPLES: &[&str] =
    &["e g", "eg", "example", "examples", "for instance", "like", "named", "say", "such as"];
const SECTIONS: &[&str] = &[
    "anti patterns",
    "avoid",
    "backlog",
    "before",
    "changelog",
    "don't",
    "don'ts",
    "do not",
    "history",
    "log",
    "migration",
    "never",
    "next steps",
    "plan",
    "roadmap",
];

/// `before` and `after` are the sentence's words on each side of the name.
pub(super) fn excuses(before: &str, after: &str, form: Form) -> bool {
    let (before, after) = (words(before), words(after));
    let anywhere = |list: &[&str]| has_any(&before, list) || has_any(&after, list);
    // A link promises its target, whatever is said of it.
    if form == Form::Link {
        return has_any(&before, EXAMPLES) || anywhere(UNCERTAIN);
    }
    anywhere(ABSENT)
        || anywhere(UNCERTAIN)
        || [FOREIGN, NEGATIONS, MAKINGS, EXAMPLES].iter().any(|list| has_any(&before, list))
        || [" add ", " add a ", " add an ", " adding ", " as "]
            .iter()
            .any(|end| before.ends_with(end))
}

/// For the sentence that leads into a list, a table or a fence.
pub(super) fn excuses_what_follows(sentence: &str) -> bool {
    let sentence = words(sentence);
    [ABSENT, UNCERTAIN, FOREIGN, NEGATIONS, MAKINGS, EXAMPLES]
        .iter()
        .any(|list| has_any(&sentence, list))
}

pub(super) fn excuses_section(heading: &str) -> bool {
    let heading = words(heading);
    // "Before you commit" is a list of things to do.
    let is_advice = heading.starts_with(" before ")
        && heading.split_whitespace().count() > 1
        && !heading.contains(" after ");
    !is_advice
        && [
            ABSENT,
            SECTIONS,
            &["example", "examples", "future", "generated", "planned", "proposed", "todo"],
        ]
        .iter()
        .any(|list| has_any(&heading, list))
}

/// The sentence that holds `at`, as its parts before and after, in lower case.
pub(super) fn sentence_around(text: &str, at: usize) -> (String, String) {
    let ends = text.match_indices([' ', '\n']).map(|(space, _)| space).filter(|space| {
        let so_far = &text[..*space];
        so_far.ends_with(['.', '!', '?'])
            && !["e.g.", "i.e.", "etc.", "vs.", "E.g."].iter().any(|it| so_far.ends_with(it))
    });
    let (start, end) =
        ends.fold(
            (0, text.len()),
            |(start, end), space| if space < at { (space, end) } else { (start, end.min(space)) },
        );
    (text[start..at].to_lowercase(), text[at..end].to_lowercase())
}

/// With one space between words, and at each end.
pub(super) fn words(text: &str) -> String {
    let text = text.replace('’', "'");
    let words = text
        .split(|letter: char| !letter.is_alphanumeric() && letter != '\'')
        .filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |joined, word| joined + word + " ")
}

pub(super) fn has_any(words: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| {
        words.match_indices(phrase).any(|(at, _)| {
            words[..at].ends_with(' ') && words[at + phrase.len()..].starts_with(' ')
        })
    })
}
