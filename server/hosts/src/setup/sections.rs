//! Which sections of one Markdown text another has an exact copy of.

use pulldown_cmark::{Event, Parser, Tag};

use crate::passages::parts;

/// The sections of `text` that `other` lacks. A section is compared whole, with its subsections, since
/// any sentence in it may change what the rest means. Only line endings may differ.
pub fn missing(text: &str, other: &str) -> String {
    let other = other.replace("\r\n", "\n") + "\n";
    // A copy must start where Markdown starts something, so one in a fence or a comment is none.
    let starts = Parser::new(&other).into_offset_iter().filter_map(|(event, range)| {
        matches!(event, Event::Start(_) | Event::Rule)
            .then(|| other[..range.start].rfind('\n').map_or(0, |newline| newline + 1))
    });
    let after_gaps = other.match_indices("\n\n[").map(|(at, _)| at + 2);
    // The definition of a link has no event.
    let starts: Vec<usize> = starts.chain(after_gaps).chain([0]).collect();
    let is_copied = |section: &str| {
        let lines = section.lines().skip_while(|line| line.trim().is_empty());
        let mut lines: Vec<&str> = lines.collect();
        while lines.pop_if(|line| line.trim().is_empty()).is_some() {}
        let wanted: String = lines.into_iter().flat_map(|line| [line, "\n"]).collect();
        starts.iter().any(|start| other[*start..].starts_with(&wanted))
    };
    let mut sections = sections(text);
    if let Some(opening) = sections.first_mut().filter(|it| !is_copied(it)) {
        *opening = without_shared_ends(opening, &other);
    }
    sections.into_iter().filter(|section| !is_copied(section)).collect()
}

/// Two files often open alike, so a title or a whole sentence at either end of the opening is left out
/// if `other` has it before its first section too. Whatever introduces code or a list stays with that.
fn without_shared_ends(opening: &str, other: &str) -> String {
    let is_in_opening = |(_, level): &(&str, Option<usize>)| level.is_none_or(|it| it == 1);
    let theirs: Vec<&str> =
        parts(other).into_iter().take_while(is_in_opening).map(|it| it.0.trim()).collect();
    let own = parts(opening);
    let stands_alone = |(part, level): &(&str, Option<usize>)| {
        let is_paragraph = matches!(Parser::new(part).next(), Some(Event::Start(Tag::Paragraph)));
        *level == Some(1) || is_paragraph && part.trim_end().ends_with('.')
    };
    let is_shared = |index: &usize| {
        let mut around =
            own[index.saturating_sub(1)..].iter().take(if *index == 0 { 2 } else { 3 });
        around.all(stands_alone) && theirs.contains(&own[*index].0.trim())
    };
    if !own.iter().all(is_in_opening) {
        return opening.to_owned();
    }
    let start = (0..own.len()).take_while(is_shared).count();
    let end = own.len() - (start..own.len()).rev().take_while(is_shared).count();
    own[start..end].iter().map(|(part, _)| *part).collect()
}

/// Cuts the text before each of its outermost headings. A title that leads the text is not one.
fn sections(text: &str) -> Vec<String> {
    let parts = parts(text);
    let levels: Vec<usize> = parts.iter().filter_map(|(_, level)| *level).collect();
    let has_title = levels.first() == Some(&1) && !levels[1..].contains(&1);
    let outermost = levels.iter().skip(usize::from(has_title)).min().copied();
    let mut sections = Vec::<String>::new();
    for (part, level) in parts {
        match sections.last_mut() {
            Some(section) if level.is_none() || level != outermost => section.push_str(part),
            _ => sections.push(part.to_owned()),
        }
    }
    sections
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exact_copy_of_a_whole_section_counts() {
        for (text, other) in [
            ("```\na:\n  b: 1\nc: 2\n```\n", "```\na:\n  b: 1\n  c: 2\n```\n"),
            ("- a\n- b\n", "- a\n  - b\n"),
            ("## Live\n\nNever run this.\n\n    reset\n", "Locally:\n\n    reset\n"),
            ("## Live\n\nNever:\n\n### Reset\n\nreset\n", "## Live\n\n### Reset\n\nreset\n"),
            ("Push.\n", "<!--\n\nPush.\n\n-->\n"),
            ("Push.\n", "```\nPush.\n```\n"),
            ("push to main\n", "Never\npush to main\n"),
            ("Push\n", "Push nothing\n"),
        ] {
            assert_eq!(missing(text, other), text);
        }
    }

    #[test]
    fn order_and_line_endings_do_not_matter() {
        let text = "# Claude\n\n## A\n\na\n\n## B\n\nb\n";
        assert_eq!(missing(text, "# Agents\r\n## B\r\n\r\nb\r\n## A\r\n\r\na"), "# Claude\n\n");
    }
}
