//! Lines, whatever their endings.

use std::ops::Range;

pub(super) const BOM: &[u8] = b"\xEF\xBB\xBF";

pub struct Line {
    pub start: usize,
    /// The bytes of the line without its ending.
    pub text: Range<usize>,
    /// The offset just past the line's ending.
    pub end: usize,
}

/// Lines end with LF, CRLF or CR.
pub fn lines(text: &[u8]) -> impl Iterator<Item = Line> {
    let first = (!text.is_empty()).then(|| line_from(text, 0));
    std::iter::successors(first, move |line| {
        (line.end < text.len()).then(|| line_from(text, line.end))
    })
}

pub(super) fn line_from(text: &[u8], start: usize) -> Line {
    let stop =
        memchr::memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |offset| start + offset);
    let ending = if text[stop..].starts_with(b"\r\n") { 2 } else { usize::from(stop < text.len()) };
    Line { start, text: start..stop, end: stop + ending }
}

/// The first line ending in `text`.
pub fn line_ending(text: &[u8]) -> &'static str {
    match lines(text).next().map(|line| &text[line.text.end..line.end]) {
        Some(b"\r\n") => "\r\n",
        Some(b"\r") => "\r",
        _ => "\n",
    }
}

pub(super) fn with_ending(text: &str, ending: &str) -> String {
    if ending == "\n" { text.to_owned() } else { text.replace('\n', ending) }
}

/// Normalises Markdown for a block's body: `\n` line endings, and one at the end.
pub fn as_body(markdown: &str) -> String {
    let mut body = markdown.replace("\r\n", "\n").replace('\r', "\n");
    if !body.is_empty() && !body.ends_with('\n') {
        body.push('\n');
    }
    body
}
