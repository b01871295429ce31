//! The merge conflicts that make it unsafe to replace the block.

use std::ops::Range;

use crate::lines::{BOM, Line, lines};
use crate::markers::{Block, Damage};

/// Git's markers are this long, unless an attribute or a nested merge makes them longer.
const MARKER_LENGTH: usize = 7;

pub(super) struct Conflict {
    /// From its first line of git's markers to its last.
    range: Range<usize>,
    /// False if someone has deleted its first or its last line.
    is_whole: bool,
}

pub(super) fn find_all(text: &[u8]) -> Vec<Conflict> {
    let (mut conflicts, mut open) = (Vec::new(), Vec::<Range<usize>>::new());
    let mut lone_divider = None;
    for line in lines(text) {
        match (sign(&text[line.text.clone()]), open.last_mut()) {
            (Some(b'<'), _) => open.push(line.text),
            (Some(b'|' | b'='), Some(range)) => range.end = line.text.end,
            (Some(b'|' | b'='), None) => lone_divider = Some(line.start),
            (Some(b'>'), _) => {
                let first = open.pop().map(|range| range.start);
                let start = first.or(lone_divider.take()).unwrap_or(line.start);
                conflicts.push(Conflict { range: start..line.text.end, is_whole: first.is_some() });
            }
            _ => {}
        }
    }
    conflicts.extend(open.into_iter().map(|range| Conflict { range, is_whole: false }));
    conflicts
}

/// The character that `line` repeats, if it is one of git's markers.
pub(super) fn sign(line: &[u8]) -> Option<u8> {
    let line = line.strip_prefix(BOM).unwrap_or(line);
    let sign = *line.first().filter(|first| b"<|=>".contains(first))?;
    let length = line.iter().take_while(|byte| **byte == sign).count();
    (length >= MARKER_LENGTH && matches!(line.get(length), None | Some(b' '))).then_some(sign)
}

/// Refuses a marker of ours that is on one side of a conflict. `fence` is the code that it is in.
pub(super) fn check_marker(
    conflicts: &[Conflict],
    marker: &Line,
    fence: Option<&Range<usize>>,
) -> Result<(), Damage> {
    let crosses = |Conflict { range, .. }: &Conflict| match fence {
        None => range.contains(&marker.text.start),
        // If both sides close one fence, the second seems to open another, which hides the marker.
        Some(fence) => range.contains(&fence.start) && fence.end > range.end,
    };
    if !conflicts.iter().any(crosses) {
        return Ok(());
    }
    let message = "A merge conflict crosses this marker, so the file is left as it is. Resolve the conflict, \
                   keeping one start marker and one end marker, then run `agentsmap generate`.";
    Err(Damage { range: marker.text.clone(), message: message.to_owned() })
}

/// Refuses a block with part of a conflict in it, since one side may be text written by hand.
pub(super) fn check_block(conflicts: &[Conflict], block: &Block) -> Result<(), Damage> {
    let is_inside = |conflict: &&Conflict| block.body.contains(&conflict.range.start);
    let Some(part) = conflicts.iter().filter(is_inside).find(|it| !it.is_whole) else {
        return Ok(());
    };
    let message = "A merge conflict is half resolved here, so the file is left as it is. Move your own text \
                   out of the block, delete git's markers, then run `agentsmap generate`.";
    let start = part.range.start;
    Err(Damage { range: start..start + MARKER_LENGTH, message: message.to_owned() })
}
