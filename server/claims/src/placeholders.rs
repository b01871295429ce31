//! Names that stand for any name.

use crate::sentence::{has_any, is_one_of, words};

/// Whether a part of a path or a name stands for any name.
pub(super) fn has_placeholder(text: &str) -> bool {
    const ANYWHERE: &str = "baz|foo|nnn|nnnn|xx|xxx|xxxx|xyz|your|yyyy";
    const ALONE: &str = "bar|example|name|something|x";
    const KINDS: &str = "app|command|component|domain|endpoint|entity|example|feature|file|model|\
        module|name|new|package|page|pkg|plugin|resource|route|screen|script|service|test|thing|tool";
    let is_placeholder = |part: &str| {
        let mut spaced = String::new();
        let stem = part.split('.').next().unwrap_or_default();
        for (letter, last) in stem.chars().zip(" ".chars().chain(stem.chars())) {
            spaced.extend((letter.is_uppercase() && last.is_lowercase()).then_some(' '));
            spaced.push(letter);
        }
        let all = words(&spaced);
        let is_kind = |word: &str| is_one_of(word, KINDS);
        // As in `YYYYMMDD_name.sql` and `Bxx.json`.
        let is_pattern = stem.contains("YYYY")
            || stem.strip_suffix("xx").is_some_and(|rest| rest.ends_with(char::is_uppercase));
        has_any(&all, ANYWHERE)
            || is_pattern
            || match all.split_whitespace().collect::<Vec<_>>()[..] {
                [only] => {
                    let after = |start: &str| only.strip_prefix(start).is_some_and(is_kind);
                    has_any(&all, ALONE) || after("new") || after("my")
                }
                ["my" | "some", ..] => true,
                [first, second] => {
                    is_kind(first) && is_kind(second) && has_any(&all, "example|name|new")
                }
                _ => false,
            }
    };
    text.contains("path/to")
        || text.contains("(group)")
        || text.to_lowercase().contains("x.y")
        || text.split(['/', ':']).any(is_placeholder)
}
