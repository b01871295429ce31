//! Keeps the block's layout from the agent: comments for Prettier and padding tell it nothing.

use std::ops::Range;

use agentsmap_analysis::all_markers;
use agentsmap_text::{block, formatters};

/// `text` with its block as short as it was rendered.
pub(super) fn compact(text: &str) -> String {
    let Some(body) = body(text) else { return text.to_owned() };
    let rows: String = formatters::unshielded(&text[body.clone()]).lines().map(unpadded).collect();
    // A line that starts with a pipe may be code, whose spaces count.
    let is_safe = formatters::say_the_same(&rows, &text[body.clone()]);
    let short = if is_safe { rows } else { formatters::unshielded(&text[body.clone()]) };
    [&text[..body.start], &short, &text[body.end..]].concat()
}

/// Compacts both texts, and makes their blocks identical if only the layout differs.
pub(super) fn comparable(old: &str, new: &str) -> (String, String) {
    let (mut old, new) = (compact(old), compact(new));
    if let Some((before, after)) = body(&old).zip(body(&new))
        && formatters::say_the_same(&old[before.clone()], &new[after.clone()])
    {
        old.replace_range(before, &new[after]);
    }
    (old, new)
}

fn body(text: &str) -> Option<Range<usize>> {
    let find = |markers| block::find(text.as_bytes(), markers).ok()?;
    all_markers().find_map(find).map(|block| block.body)
}

/// `line` and a line break. If it is a table's row, its cells lose their padding.
fn unpadded(line: &str) -> String {
    if !line.starts_with('|') {
        return format!("{line}\n");
    }
    if line.contains('-') && line.chars().all(|letter| "|- ".contains(letter)) {
        return format!("|{}\n", "---|".repeat(line.matches('|').count() - 1));
    }
    let cells: Vec<&str> = line.split(" |").map(str::trim_end).collect();
    cells.join(" |") + "\n"
}
