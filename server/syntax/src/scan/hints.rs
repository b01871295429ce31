//! A byte search for the places that the scan must visit. It may find too many, never too few.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use memchr::memchr_iter;

use crate::Dialect;
use crate::mutations::MUTATING_METHODS;
use crate::words::{first_word, is_name_char, last_word};

static WORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let words = ["env", "import", "require", "assign", "++", "--"];
    AhoCorasick::new(words.iter().chain(MUTATING_METHODS)).expect("the list is short")
});

pub(crate) enum Hints {
    /// The offsets worth visiting, in order.
    At(Vec<usize>),
    Everywhere,
}

impl Hints {
    pub fn find(text: &str, dialect: Dialect) -> Self {
        let bytes = text.as_bytes();
        let mut offsets = Vec::new();
        for found in WORDS.find_overlapping_iter(text) {
            let (before, word, after) =
                (&text[..found.start()], &text[found.range()], &text[found.end()..]);
            let is_word = word.starts_with(is_name_char);
            if is_word && (before.ends_with(is_name_char) || after.starts_with(is_name_char)) {
                continue;
            }
            if word == "env" && may_be_renamed(before, after) {
                return Hints::Everywhere;
            }
            offsets.push(found.start());
        }
        offsets.extend(
            memchr_iter(b'=', bytes).filter(|&at| may_assign(&text[..at], &text[at + 1..])),
        );
        if dialect == Dialect::Tsx {
            offsets
                .extend(memchr_iter(b'<', bytes).filter(|&at| may_open_component(&text[at + 1..])));
        }
        offsets.sort_unstable();
        Hints::At(offsets)
    }

    pub fn any_in(&self, range: Range<usize>) -> bool {
        match self {
            Hints::At(offsets) => offsets
                .get(offsets.partition_point(|&at| at < range.start))
                .is_some_and(|&at| at < range.end),
            Hints::Everywhere => true,
        }
    }
}

/// After `const e = process.env`, `{ env: e }` or `env as e`, a read can be spelled in any way.
fn may_be_renamed(before: &str, after: &str) -> bool {
    let after = after.trim_start();
    let is_used_up = after.starts_with(['.', '[', '(']) || after.starts_with("?.");
    let is_value = before.trim_end().ends_with(['.', '=', '(', '"', '\'', '`']);
    is_value && !is_used_up || after.starts_with(':') || first_word(after) == "as"
}

fn may_assign(before: &str, after: &str) -> bool {
    if after.starts_with(['=', '>']) || before.ends_with(['=', '!']) {
        return false;
    }
    let before_name = before.trim_end().trim_end_matches(is_name_char);
    !matches!(last_word(before_name.trim_end_matches(' ')), "const" | "let" | "var")
}

/// Whether the text after a `<` may name a component. A closing tag or a plain lower-case tag
/// does not.
fn may_open_component(after: &str) -> bool {
    let after = after.trim_start();
    let name = first_word(after);
    let is_comment = after.starts_with("/*") || after.starts_with("//");
    let is_intrinsic = name.starts_with(|first: char| first.is_ascii_lowercase())
        && !after[name.len()..].starts_with('.');
    is_comment || !name.is_empty() && !is_intrinsic
}
