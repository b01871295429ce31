//! The comments that enclose a block, and where they stand in a text.

use std::ops::Range;

use memchr::memmem;

use crate::lines::{BOM, Line, line_from};

/// The two comments that enclose a generated block.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Markers {
    pub start: &'static str,
    pub end: &'static str,
}

impl Markers {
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

/// The lines that hold `marker` and nothing else.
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
