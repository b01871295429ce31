//! Living with Markdown formatters. Prettier is told to skip the block, and a block that any other
//! formatter has laid out anew counts as the same block. Neither depends on what the body says.

use std::collections::BTreeMap;

use memchr::memmem;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::block;
use crate::fences::fences;
use crate::lines::as_body;
use crate::markers::{Damage, Markers, marker_lines};

const IGNORE_START: &str = "<!-- prettier-ignore-start -->";
const IGNORE_END: &str = "<!-- prettier-ignore-end -->";

/// Puts `body` into the block of `text`. A block that already says the same keeps its layout.
pub fn update_block(text: &[u8], markers: Markers, body: &str) -> Result<Vec<u8>, Damage> {
    let block = block::find(text, markers)?;
    let current = block.as_ref().and_then(|block| str::from_utf8(&text[block.body.clone()]).ok());
    if current.is_some_and(|current| say_the_same(current, body)) {
        return Ok(text.to_vec());
    }
    let above = &text[..block.map_or(text.len(), |block| block.whole.start)];
    block::splice(text, markers, &shielded(body, above))
}

/// `body` as it is written below the text `above`: between comments that make Prettier skip it.
fn shielded(body: &str, above: &[u8]) -> String {
    // Prettier's ranges do not nest, so the end of ours would cut the user's own range short.
    if last_line(above, IGNORE_START) > last_line(above, IGNORE_END) {
        return body.to_owned();
    }
    // The first blank line ends a list, which would swallow the comment. Prettier 2 needs the
    // second one.
    format!("{IGNORE_START}\n{body}\n{IGNORE_END}\n\n")
}

/// Where `comment` last stands alone on a line, outside code.
fn last_line(text: &[u8], comment: &str) -> Option<usize> {
    memmem::find(text, comment.as_bytes())?;
    let fences = fences(text);
    let starts = marker_lines(text, comment).into_iter().map(|line| line.text.start);
    starts.rev().find(|start| !fences.iter().any(|fence| fence.contains(start)))
}

/// A block's body without the comments for Prettier, and with `\n` line endings.
pub fn unshielded(body: &str) -> String {
    let body = as_body(body);
    let lines = body.lines().filter(|line| !is_shield(line));
    as_body(lines.collect::<Vec<_>>().join("\n").trim_matches('\n'))
}

pub(super) fn is_shield(line: &str) -> bool {
    [IGNORE_START, IGNORE_END].contains(&line.trim())
}

/// Whether two bodies differ at most in layout: padding, wrapping, blank lines, escapes and the like.
pub fn say_the_same(one: &str, other: &str) -> bool {
    let (one, other) = (unshielded(one), unshielded(other));
    one == other || Meaning::of(&one) == Meaning::of(&other)
}

#[derive(PartialEq)]
struct Meaning<'a> {
    events: Vec<Event<'a>>,
    /// Link definitions give no event, but an agent reads them.
    definitions: BTreeMap<String, (String, Option<String>)>,
}

impl<'a> Meaning<'a> {
    fn of(markdown: &'a str) -> Self {
        let parser =
            Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
        let definitions = parser.reference_definitions().iter().map(|(label, link)| {
            let title = link.title.as_deref().map(str::to_owned);
            (label.to_lowercase(), (link.dest.to_string(), title))
        });
        let definitions = definitions.collect();

        let (mut events, mut words) = (Vec::new(), String::new());
        let (mut is_code, mut is_autolink, mut cell_end) = (false, false, 0);
        for (event, range) in parser.into_offset_iter() {
            match &event {
                Event::Text(text) | Event::Html(text) => {
                    words += text;
                    continue;
                }
                Event::SoftBreak => {
                    words.push(' ');
                    continue;
                }
                // markdownlint puts angle brackets around a bare address.
                Event::Start(Tag::Link {
                    link_type: LinkType::Autolink | LinkType::Email, ..
                }) => {
                    is_autolink = true;
                    continue;
                }
                Event::End(TagEnd::Link) if std::mem::take(&mut is_autolink) => continue,
                Event::End(TagEnd::TableCell) => cell_end = range.end,
                // The parser drops the cells past the last column, but an agent reads them.
                Event::End(TagEnd::TableRow) => {
                    let rest = markdown.get(cell_end..range.end).unwrap_or_default();
                    words += rest.trim_matches(['|', ' ', '\t', '\n']);
                }
                _ => {}
            }
            let text = std::mem::take(&mut words);
            let text = if is_code { text } else { single_spaced(&text) };
            events.extend((!text.is_empty()).then(|| Event::Text(text.into())));
            is_code = matches!(event, Event::Start(Tag::CodeBlock(_)));
            events.push(match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => {
                    Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced("".into())))
                }
                other => other,
            });
        }
        Self { events, definitions }
    }
}

/// Each run of spaces and line breaks becomes one space.
pub fn single_spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for letter in text.chars() {
        if !letter.is_ascii_whitespace() {
            spaced.push(letter);
        } else if !spaced.ends_with(' ') {
            spaced.push(' ');
        }
    }
    spaced
}
