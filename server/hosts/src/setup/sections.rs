//! Which sections of one Markdown text another has an exact copy of.

use pulldown_cmark::{Event, Parser};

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
    sections(text).into_iter().filter(|section| !is_copied(section)).collect()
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
