//! A file's changed lines, under their headings.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

const MAX_ROWS: usize = 40;
const MAX_BYTES: usize = 4000;

/// Each line comes after a line break. `None` if reading the file again is the better way.
pub(super) fn rows(old: &str, new: &str) -> Option<String> {
    let [old, new] = [old, new].map(|text| text.lines().map(str::trim_end).collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(Duration::from_millis(100)).diff_slices(&old, &new);
    let (old_headings, new_headings) = (headings(&old), headings(&new));
    let (mut rows, mut count, mut shown) = (String::new(), 0, "");
    for change in diff.iter_all_changes() {
        let (sign, line, heading) = match (change.tag(), change.old_index(), change.new_index()) {
            (ChangeTag::Delete, Some(at), _) => ('-', old[at], old_headings[at]),
            (ChangeTag::Insert, _, Some(at)) => ('+', new[at], new_headings[at]),
            _ => continue,
        };
        if line.is_empty() {
            continue;
        }
        if std::mem::replace(&mut shown, heading) != heading && heading != line {
            rows.extend(["\n", heading]);
        }
        rows += &format!("\n{sign} {line}");
        count += 1;
        if count > MAX_ROWS || rows.len() > MAX_BYTES {
            return None;
        }
    }
    Some(rows)
}

/// For each line, the heading that it is under.
fn headings<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let (mut heading, mut is_fenced) = ("", false);
    let under = |line: &&'a str| {
        is_fenced ^= ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        if !is_fenced && line.starts_with('#') && line.trim_start_matches('#').starts_with(' ') {
            heading = line;
        }
        heading
    };
    lines.iter().map(under).collect()
}
