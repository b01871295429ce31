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
