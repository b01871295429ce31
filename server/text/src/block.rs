//! Finding and replacing the block. It works on bytes, so that text in any encoding comes through.

use std::ops::Range;

use crate::conflict;
use crate::fences::{fences, is_well_closed};
use crate::lines::{BOM, Line, line_ending, lines, with_ending};
use crate::markers::{Block, Damage, Markers, marker_lines};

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
    let hiding = starts.iter().filter_map(fence_around).find(|fence| {
        ends.iter().any(|end| fence_around(end) == Some(fence))
            && fences.iter().any(|it| it.start >= fence.start && !is_well_closed(&text[it.clone()]))
    });
    starts.retain(|line| fence_around(line).is_none());
    ends.retain(|line| fence_around(line).is_none());
    let Markers { start, end } = markers;
    let (line, message) = match (&starts[..], &ends[..]) {
        ([], []) => {
            let message = "This code fence is not closed where it should be, so it hides the block. Close the fence.";
            let damage = |fence: &Range<usize>| Damage {
                range: fence.start..fence.start + 3,
                message: message.to_owned(),
            };
            return hiding.map(damage).map_or(Ok(None), Err);
        }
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

/// Whether a block with this body can be found again.
pub fn can_hold(body: &str, markers: Markers) -> bool {
    let text = format!("{}\n{body}{}\n", markers.start, markers.end);
    find(text.as_bytes(), markers)
        .is_ok_and(|block| block.is_some_and(|block| block.body.len() == body.len()))
}
