//! The links that Markdown's own syntax does not cover.

use std::ops::Range;

/// The targets of `href` and `src` attributes, each with its offset.
pub(super) fn in_html(html: &str) -> impl Iterator<Item = (usize, &str)> {
    let attributes = [" href=", " src="].into_iter().flat_map(|name| html.match_indices(name));
    attributes.filter_map(|(at, name)| {
        let start = at + name.len();
        let quote = html[start..].chars().next().filter(|it| ['"', '\''].contains(it))?;
        let (target, _) = html[start + 1..].split_once(quote)?;
        (!target.is_empty()).then_some((start + 1, target))
    })
}

/// The paths of the `@path` imports that start in `range`, each with its offset from there. Without an
/// extension, such a word is more likely a package or a person.
pub(super) fn imports(text: &str, range: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    text[range.clone()].match_indices('@').filter_map(move |(at, _)| {
        let (before, after) = text.split_at(range.start + at);
        let path = after[1..].split(char::is_whitespace).next()?;
        let path = path.trim_end_matches(['.', ',', ':', ';', ')']);
        let is_word = before.chars().next_back().is_none_or(char::is_whitespace);
        (is_word && path.rsplit('/').next()?.contains('.')).then_some((at + 1, path))
    })
}

/// The words that start in `range` and have a `/` or an extension, each with its offset from there.
/// They are read from `text`, since Markdown splits a word at a `_` or a bracket.
pub(super) fn plain_paths(text: &str, range: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    const OPENERS: [char; 5] = ['(', '[', '*', '"', '|'];
    const MAX_BYTES: usize = 200;
    text[range.clone()].char_indices().filter_map(move |(at, first)| {
        let (before, after) = text.split_at(range.start + at);
        // The marks of `a/*/b` and `app/(shop)` are inside a word.
        let opening = before.chars().rev().take(4).find(|it| !OPENERS.contains(it));
        if OPENERS.contains(&first) || !opening.is_none_or(char::is_whitespace) {
            return None;
        }
        let word =
            after[..after.floor_char_boundary(MAX_BYTES)].split(char::is_whitespace).next()?;
        let word =
            word.trim_end_matches(['.', ',', ':', ';', '!', '?', ')', ']', '*', '"', '|', '\\']);
        (word.contains(['/', '.']) && !word.contains("](")).then_some((at, word))
    })
}
