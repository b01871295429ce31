//! Fenced code, in which a marker is only an example.

use std::ops::Range;

use memchr::memmem;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::lines::{BOM, lines};

/// The fenced code blocks, as a reader sees them.
pub fn fences(text: &[u8]) -> Vec<Range<usize>> {
    if memmem::find(text, b"```").is_none() && memmem::find(text, b"~~~").is_none() {
        return Vec::new();
    }
    // Only ASCII decides the structure, so other bytes are replaced one for one, which keeps the
    // offsets.
    let mut masked: Vec<u8> =
        text.iter().map(|byte| if byte.is_ascii() { *byte } else { b'x' }).collect();
    if text.starts_with(BOM) {
        masked[..BOM.len()].fill(b'\n');
    }
    for line in lines(&masked).collect::<Vec<_>>() {
        if masked[line.text.end..line.end] == *b"\r" {
            masked[line.text.end] = b'\n';
        }
        // CommonMark sees no fence right below `<details>`, but the author meant one. So a line of
        // HTML is masked as a heading, which ends with its line.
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

/// Whether the fenced code `fence` has its closing line, and no line inside that was meant to open
/// another. If it fails either test, someone is still typing a fence at or above it.
pub(super) fn is_well_closed(fence: &[u8]) -> bool {
    let Some(&sign) = fence.first() else { return true };
    let run = |line: &[u8]| line.iter().take_while(|it| **it == sign).count();
    let inner = lines(fence).skip(1).map(|line| {
        let line = &fence[line.text];
        line[line.iter().take_while(|it| b" \t>".contains(it)).count()..].trim_ascii_end()
    });
    let mut like_it = inner.filter(|line| run(line) >= run(fence));
    like_it.next().is_some_and(|line| run(line) == line.len())
}
