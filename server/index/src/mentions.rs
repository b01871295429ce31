//! Where a word stands in a text, as far as its line tells without a grammar.

use memchr::memmem;

use crate::facts::Span;

/// A minified file is one line, of which only this much before a word is looked at.
const LINE_BYTES: usize = 200;

pub fn is_name_part(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Each place of `word` as a whole word, on a line that is not a comment.
pub(crate) fn mentions<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = Span> + 'a {
    let spans = memmem::find_iter(text.as_bytes(), word).map(move |at| at..at + word.len());
    spans.filter(move |span| {
        !span.is_empty()
            && !text[..span.start].ends_with(is_name_part)
            && !text[span.end..].starts_with(is_name_part)
            && !is_comment(line_before(text, span.start))
    })
}

/// Each word on a line that is not a comment, if it `is_wanted`.
pub(crate) fn words_in(text: &str, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Span> {
    let words = text.split(|letter| !is_name_part(letter)).filter(move |it| is_wanted(it));
    let spans = words.map(move |word| {
        let start = word.as_ptr() as usize - text.as_ptr() as usize;
        start..start + word.len()
    });
    spans.filter(move |span| !is_comment(line_before(text, span.start)))
}

/// The line up to `offset`, without its indent.
pub(crate) fn line_before(text: &str, offset: usize) -> &str {
    let before = &text[text.floor_char_boundary(offset.saturating_sub(LINE_BYTES))..offset];
    before.rsplit(['\n', '\r']).next().unwrap_or(before).trim_start()
}

fn is_comment(line: &str) -> bool {
    ["//", "/*", "* ", "# ", "-- ", "<!--"].iter().any(|mark| line.starts_with(mark))
}
