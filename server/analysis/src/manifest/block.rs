//! Finding and replacing the block. It works on bytes, so that text in any encoding comes through.

use std::ops::Range;

use memchr::memmem;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::{conflict, formatters};

pub(super) const BOM: &[u8] = b"\xEF\xBB\xBF";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Markers {
    pub start: &'static str,
    pub end: &'static str,
}

impl Markers {
    /// Those of Patties' own generator, whose block ours replaces.
    pub const PATTIES: Self =
        Self { start: "<!-- patties:manifest-start -->", end: "<!-- patties:manifest-end -->" };
    pub const OURS: Self =
        Self { start: "<!-- agentsmap:start -->", end: "<!-- agentsmap:end -->" };
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    /// The start marker.
    pub start: Range<usize>,
    /// The lines between the markers.
    pub body: Range<usize>,
    /// Both markers' lines, and all between.
    pub whole: Range<usize>,
}

/// Why the block's extent is in doubt.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Damage {
    pub range: Range<usize>,
    pub message: String,
}

/// `text` with a block that says what `body` says. A block that does already keeps its layout.
pub fn update(text: &[u8], markers: Markers, body: &str) -> Result<Vec<u8>, Damage> {
    let block = find(text, markers)?;
    let current = block.as_ref().and_then(|block| str::from_utf8(&text[block.body.clone()]).ok());
    if current.is_some_and(|current| formatters::say_the_same(current, body)) {
        return Ok(text.to_vec());
    }
    let above = &text[..block.map_or(text.len(), |block| block.whole.start)];
    splice(text, markers, &formatters::shielded(body, above))
}

/// `text` with `body` in its block, which is appended if there is none. No other byte changes.
/// `body` has `\n` line endings, and gets those of the file.
pub fn splice(text: &[u8], markers: Markers, body: &str) -> Result<Vec<u8>, Damage> {
    if let Some(block) = find(text, markers)? {
        let body = with_ending(body, line_ending(&text[block.start.end..]));
        return Ok([&text[..block.body.start], body.as_bytes(), &text[block.body.end..]].concat());
    }
    let prose = text.strip_prefix(BOM).unwrap_or(text);
    let ending = line_ending(prose);
    let is_blank_line = |line: &Line| prose[line.text.clone()].trim_ascii().is_empty();
    let gap = match lines(prose).last() {
        None => "",
        Some(line) if line.end == line.text.end => "\n\n",
        Some(line) if is_blank_line(&line) => "",
        Some(_) => "\n",
    };
    // After a lone CR, a `\n` would join it into one line ending.
    let gap = if prose.ends_with(b"\r") && ending == "\n" { "\n\n" } else { gap };
    let block = with_ending(&format!("{gap}{}\n{body}{}\n", markers.start, markers.end), ending);
    let appended = [text, block.as_bytes()].concat();
    match fences(&appended).into_iter().find(|fence| fence.start < text.len() && fence.end > text.len() + 2 * gap.len()) {
        None => Ok(appended),
        Some(fence) => Err(Damage {
            range: fence.start..(fence.start + 3).min(text.len()),
            message: "This code fence is never closed, so the block would land inside it. Close the fence.".to_owned(),
        }),
    }
}

/// `text` without its block.
pub fn remove(text: &[u8], markers: Markers) -> Result<Vec<u8>, Damage> {
    Ok(find(text, markers)?.map_or_else(
        || text.to_vec(),
        |block| [&text[..block.whole.start], &text[block.whole.end..]].concat(),
    ))
}

/// A marker counts only alone on its line, and outside code. None may be in a merge conflict.
pub fn find(text: &[u8], markers: Markers) -> Result<Option<Block>, Damage> {
    let (mut starts, mut ends) =
        (marker_lines(text, markers.start), marker_lines(text, markers.end));
    if starts.is_empty() && ends.is_empty() {
        return Ok(None);
    }
    let (fences, conflicts) = (fences(text), conflict::find_all(text));
    let fence_around = |line: &Line| fences.iter().find(|fence| fence.contains(&line.text.start));
    for line in starts.iter().chain(&ends) {
        conflict::check_marker(&conflicts, line, fence_around(line))?;
    }
    starts.retain(|line| fence_around(line).is_none());
    ends.retain(|line| fence_around(line).is_none());
    let Markers { start, end } = markers;
    let (line, message) = match (&starts[..], &ends[..]) {
        ([], []) => return Ok(None),
        ([first], [last]) if first.start < last.start => {
            let block = Block {
                start: first.text.clone(),
                body: first.end..last.start,
                whole: first.start..last.end,
            };
            conflict::check_block(&conflicts, &block)?;
            return Ok(Some(block));
        }
        ([_, second, ..], _) | (_, [_, second, ..]) => (
            second,
            "This marker is here twice. Delete one, or put the example in a code fence.".to_owned(),
        ),
        ([first], []) => (
            first,
            format!(
                "This marker has no end. Put `{end}` where the generated text stops, or delete this line."
            ),
        ),
        ([], [last]) => (
            last,
            format!(
                "This marker has no start. Put `{start}` where the generated text begins, or delete this line."
            ),
        ),
        ([_], [last]) => {
            (last, "The end marker comes before the start marker. Swap them.".to_owned())
        }
    };
    Err(Damage { range: line.text.clone(), message })
}

/// Any Markdown as a body: with `\n` endings, and one at the end.
pub(crate) fn as_body(markdown: &str) -> String {
    let mut body = markdown.replace("\r\n", "\n").replace('\r', "\n");
    if !body.is_empty() && !body.ends_with('\n') {
        body.push('\n');
    }
    body
}

/// Whether a block with this body can be found again.
pub(crate) fn can_hold(body: &str, markers: Markers) -> bool {
    let text = format!("{}\n{body}{}\n", markers.start, markers.end);
    find(text.as_bytes(), markers)
        .is_ok_and(|block| block.is_some_and(|block| block.body.len() == body.len()))
}

pub struct Line {
    pub start: usize,
    /// Without its ending.
    pub text: Range<usize>,
    /// Past its ending.
    pub end: usize,
}

/// Lines end with LF, CRLF or CR.
pub fn lines(text: &[u8]) -> impl Iterator<Item = Line> {
    let first = (!text.is_empty()).then(|| line_from(text, 0));
    std::iter::successors(first, move |line| {
        (line.end < text.len()).then(|| line_from(text, line.end))
    })
}

fn line_from(text: &[u8], start: usize) -> Line {
    let stop =
        memchr::memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |offset| start + offset);
    let ending = if text[stop..].starts_with(b"\r\n") { 2 } else { usize::from(stop < text.len()) };
    Line { start, text: start..stop, end: stop + ending }
}

pub(super) fn marker_lines(text: &[u8], marker: &str) -> Vec<Line> {
    let first = if text.starts_with(BOM) { BOM.len() } else { 0 };
    let is_blank = |byte: &&u8| matches!(**byte, b' ' | b'\t');
    let alone = |at: usize| {
        // Four spaces would make it an indented code block.
        let start =
            at - text[first..at].iter().rev().take(3).take_while(|byte| **byte == b' ').count();
        let after = at + marker.len();
        let stop = after + text[after..].iter().take_while(is_blank).count();
        let is_break = |byte: Option<&u8>| matches!(byte, None | Some(b'\n' | b'\r'));
        (is_break(text[first..start].last()) && is_break(text.get(stop))).then(|| Line {
            start,
            text: at..after,
            end: line_from(text, stop).end,
        })
    };
    memmem::find_iter(text, marker).filter_map(alone).collect()
}

/// The fenced code blocks, as a reader sees them.
pub fn fences(text: &[u8]) -> Vec<Range<usize>> {
    if memmem::find(text, b"```").is_none() && memmem::find(text, b"~~~").is_none() {
        return Vec::new();
    }
    // Only ASCII decides the structure. Each substitute keeps the offsets.
    let mut masked: Vec<u8> =
        text.iter().map(|byte| if byte.is_ascii() { *byte } else { b'x' }).collect();
    if text.starts_with(BOM) {
        masked[..BOM.len()].fill(b'\n');
    }
    for line in lines(&masked).collect::<Vec<_>>() {
        if masked[line.text.end..line.end] == *b"\r" {
            masked[line.text.end] = b'\n';
        }
        // CommonMark sees no fence right below `<details>`, but its author meant one. As a heading,
        // a line of HTML ends where it stands.
        let content = line.text.end - masked[line.text.clone()].trim_ascii_start().len();
        if masked[content..line.text.end].starts_with(b"<") && content + 1 < line.text.end {
            masked[content..content + 2].copy_from_slice(b"# ");
        }
    }
    let masked = String::from_utf8_lossy(&masked);
    let is_fence =
        |event: &Event<'_>| matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))));
    Parser::new(&masked)
        .into_offset_iter()
        .filter(|(event, _)| is_fence(event))
        .map(|(_, range)| range)
        .collect()
}

/// The first line ending in `text`.
pub fn line_ending(text: &[u8]) -> &'static str {
    match lines(text).next().map(|line| &text[line.text.end..line.end]) {
        Some(b"\r\n") => "\r\n",
        Some(b"\r") => "\r",
        _ => "\n",
    }
}

fn with_ending(text: &str, ending: &str) -> String {
    if ending == "\n" { text.to_owned() } else { text.replace('\n', ending) }
}
