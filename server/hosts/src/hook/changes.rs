//! A file's changed lines, under their headings.

use std::time::{Duration, Instant};

use pulldown_cmark::{Event, Options, Parser, Tag};
use similar::{Algorithm, ChangeTag, capture_diff_slices_deadline};

const MAX_ROWS: usize = 40;
const MAX_BYTES: usize = 4000;

/// Each line comes after a line break. `None` if reading the file again is the better way.
pub(super) fn rows(old: &str, new: &str) -> Option<String> {
    // A line that comes under another heading may mean the opposite, so it counts as changed.
    let [old, new] = [old, new].map(placed_lines);
    let deadline = Some(Instant::now() + Duration::from_millis(100));
    let diff = capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline);
    let (mut rows, mut count, mut shown) = (String::new(), 0, &[][..]);
    for change in diff.iter().flat_map(|step| step.iter_changes(&old, &new)) {
        let (sign, line) = match (change.tag(), change.old_index(), change.new_index()) {
            (ChangeTag::Delete, Some(at), _) => ('-', &old[at]),
            (ChangeTag::Insert, _, Some(at)) => ('+', &new[at]),
            _ => continue,
        };
        if std::mem::replace(&mut shown, &line.headings[..]) != line.headings {
            match line.headings.strip_suffix(&[line.text]) {
                Some([]) => {}
                Some(above) => rows.extend(["\n", &above.join(" > ")]),
                None if line.headings.is_empty() => rows += "\n(under no heading)",
                None => rows.extend(["\n", &line.headings.join(" > ")]),
            }
        }
        rows += &format!("\n{sign} {}", line.text);
        count += 1;
        if count > MAX_ROWS || rows.len() > MAX_BYTES {
            return None;
        }
    }
    Some(rows)
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Line<'a> {
    text: &'a str,
    /// Outermost first. A heading is under itself.
    headings: Vec<&'a str>,
}

/// Returns the lines that are not blank, each with the headings above it.
fn placed_lines(text: &str) -> Vec<Line<'_>> {
    let events = Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
    let starts = events.into_offset_iter().filter_map(|(event, range)| match event {
        Event::Start(Tag::Heading { level, .. }) => Some((range.start, level as usize)),
        _ => None,
    });
    let starts: Vec<_> = starts.collect();
    // The only title is above everything, so it tells no sections apart.
    let has_title = starts.iter().filter(|(_, level)| *level == 1).count() == 1;
    let mut starts = starts.into_iter().peekable();
    let (mut lines, mut open, mut end) = (Vec::new(), Vec::<(usize, &str)>::new(), 0);
    for line in text.split_inclusive('\n') {
        end += line.len();
        let text = line.trim_end();
        if let Some((_, level)) = starts.next_if(|(start, _)| *start < end) {
            open.retain(|(outer, _)| *outer < level && !(has_title && *outer == 1));
            open.push((level, text));
        }
        if !text.is_empty() {
            lines.push(Line { text, headings: open.iter().map(|(_, it)| *it).collect() });
        }
    }
    lines
}
