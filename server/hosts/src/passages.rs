//! What one Markdown text says that others do not, paragraph by paragraph.

use std::collections::HashMap;

use agentsmap_text::formatters::single_spaced;
use pulldown_cmark::{Event, Options, Parser, Tag};

/// A top-level part of a text, with what gives it its meaning. A command under "Never run:" is not
/// the same passage as that command under "Run:".
struct Passage<'a> {
    text: &'a str,
    level: Option<usize>,
    /// The words of the headings above it, without the text's title.
    headings: Vec<String>,
    /// The passage before it, if that ends with a colon.
    lead_in: Option<String>,
}

/// `text` without the passages that `others` have in the same context. What is left keeps the
/// headings above it, and the sentence that introduces it.
pub fn missing(text: &str, others: &[String]) -> String {
    let mut known = HashMap::<String, Vec<Passage<'_>>>::new();
    for passage in others.iter().flat_map(|it| passages(it)) {
        known.entry(wording(passage.text)).or_default().push(passage);
    }
    let (mut kept, mut headings) = (String::new(), Vec::<(&str, usize)>::new());
    let mut lead_ins = Vec::new();
    for passage in passages(text) {
        let Passage { text, level, .. } = passage;
        headings.retain(|(_, above)| level.is_none_or(|level| *above < level));
        if passage.lead_in.is_none() {
            lead_ins.clear();
        }
        let is_same = |other: &Passage<'_>| {
            // What stands under no heading holds everywhere.
            (other.headings.is_empty() || other.headings.ends_with(&passage.headings))
                && (passage.lead_in.is_none() || other.lead_in == passage.lead_in)
        };
        if known.get(&wording(text)).is_some_and(|all| all.iter().any(is_same)) {
            headings.extend(level.map(|level| (text, level)));
            lead_ins.extend(level.is_none().then_some(text));
        } else {
            kept.extend(headings.drain(..).map(|(heading, _)| heading));
            kept.extend(lead_ins.drain(..).chain([text]));
        }
    }
    kept
}

/// A formatter may wrap a paragraph anew, but the indentation of code or of a list is its meaning.
fn wording(passage: &str) -> String {
    match Parser::new(passage).next() {
        Some(Event::Start(Tag::Paragraph | Tag::Heading { .. })) => single_spaced(passage.trim()),
        _ => passage.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect(),
    }
}

fn passages(text: &str) -> Vec<Passage<'_>> {
    let parts = parts(text);
    // Two copies of one text often differ in their titles alone.
    let has_title = parts.iter().filter(|(_, level)| *level == Some(1)).count() == 1;
    let (mut above, mut previous) = (Vec::<(String, usize)>::new(), None);
    let in_context = |(text, level): (_, Option<usize>)| {
        let words = single_spaced(str::trim(text));
        above.retain(|(_, outer)| level.is_none_or(|level| *outer < level));
        let headings = above.iter().map(|(words, _)| words.clone()).collect();
        let lead_in = previous.take().filter(|_| level.is_none());
        match level {
            Some(1) if has_title => {}
            Some(level) => above.push((words.trim_start_matches(['#', ' ']).to_owned(), level)),
            None => previous = words.trim_end_matches(['*', '_']).ends_with(':').then_some(words),
        }
        Passage { text, level, headings, lead_in }
    };
    parts.into_iter().map(in_context).collect()
}

/// The top-level parts, which together hold every byte, each with its level if it is a heading.
pub fn parts(text: &str) -> Vec<(&str, Option<usize>)> {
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
