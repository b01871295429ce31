//! What one Markdown text says that others do not, paragraph by paragraph.

use std::collections::HashSet;

use agentsmap_text::formatters::single_spaced;
use pulldown_cmark::{Event, Options, Parser, Tag};

/// `text` without the passages that `others` have. What is left keeps the headings above it.
pub fn missing(text: &str, others: &[String]) -> String {
    let known: HashSet<String> =
        others.iter().flat_map(|it| passages(it)).map(|(it, _)| single_spaced(it.trim())).collect();
    let (mut kept, mut headings) = (String::new(), Vec::<(&str, usize)>::new());
    for (passage, level) in passages(text) {
        headings.retain(|(_, above)| level.is_none_or(|level| *above < level));
        if known.contains(&single_spaced(passage.trim())) {
            headings.extend(level.map(|level| (passage, level)));
        } else {
            kept.extend(headings.drain(..).map(|(heading, _)| heading).chain([passage]));
        }
    }
    kept
}

/// The top-level parts, which together hold every byte, each with its level if it is a heading.
fn passages(text: &str) -> Vec<(&str, Option<usize>)> {
    let (mut starts, mut depth) = (vec![(0, None)], 0);
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        if depth == 0 {
            let level = if let Event::Start(Tag::Heading { level, .. }) = event {
                Some(level as usize)
            } else {
                None
            };
            starts.push((text[..range.start].rfind('\n').map_or(0, |at| at + 1), level));
        }
        depth +=
            i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
    }
    let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([text.len()]);
    let parts = starts.iter().zip(ends).map(|(&(start, level), end)| (&text[start..end], level));
    parts.filter(|(part, _)| !part.is_empty()).collect()
}
