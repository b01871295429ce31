//! A block's body as rows, headings and sentences, which stay the same when a formatter lays it out
//! anew. It goes by lines, since a Markdown parser would lose the rows below a merge conflict.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Parser, Tag};

use crate::formatters::{is_shield, single_spaced};
use crate::{conflict, lines};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Statement {
    pub kind: Kind,
    pub range: Range<usize>,
    /// What it says, without its layout.
    pub content: String,
    /// Its words, with `{}` in place of each piece of code.
    pub wording: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Heading,
    /// The first row of a table.
    Columns,
    Row,
    Sentence,
}

pub fn statements(body: &str) -> Vec<Statement> {
    let lines: Vec<Range<usize>> = lines(body.as_bytes()).map(|line| line.text).collect();
    let (mut found, mut paragraph) = (Vec::new(), None::<Range<usize>>);
    for (index, range) in lines.iter().enumerate() {
        let line = body[range.clone()].trim();
        let below = lines.get(index + 1).map_or("", |it| body[it.clone()].trim());
        let is_layout = line.is_empty()
            || is_rule(line)
            || is_shield(line)
            || conflict::sign(line.as_bytes()).is_some();
        let kind = match line.as_bytes().first() {
            _ if is_layout => None,
            Some(b'|') => Some(if is_rule(below) { Kind::Columns } else { Kind::Row }),
            Some(b'#') => Some(Kind::Heading),
            _ if is_rule(below) && !below.contains('|') => Some(Kind::Heading),
            _ => {
                paragraph.get_or_insert(range.clone()).end = range.end;
                continue;
            }
        };
        found.extend(paragraph.take().into_iter().flat_map(|it| sentences(body, it)));
        found.extend(kind.and_then(|kind| Statement::of(kind, body, range.clone())));
    }
    found.extend(paragraph.into_iter().flat_map(|it| sentences(body, it)));
    found
}

/// Whether `line` is the underline of a heading, or of a table's first row.
fn is_rule(line: &str) -> bool {
    line.contains('-') && line.chars().all(|it| "|-: \t".contains(it))
}

fn sentences(body: &str, paragraph: Range<usize>) -> Vec<Statement> {
    let text = &body[paragraph.clone()];
    let code = Parser::new(text).into_offset_iter().filter(|it| matches!(it.0, Event::Code(_)));
    let code: Vec<Range<usize>> = code.map(|it| it.1).collect();
    let is_end = |at: &usize| {
        let nearest = code.get(code.partition_point(|it| it.end <= *at));
        text[at + 1..].starts_with(char::is_whitespace)
            && !nearest.is_some_and(|it| it.contains(at))
    };
    let ends = text.match_indices('.').map(|it| it.0).filter(is_end).map(|at| at + 1);
    let mut start = paragraph.start;
    let ranges = ends.chain([text.len()]).map(|end| {
        let end = paragraph.start + end;
        std::mem::replace(&mut start, end)..end
    });
    ranges.filter_map(|range| Statement::of(Kind::Sentence, body, range)).collect()
}

impl Statement {
    fn of(kind: Kind, body: &str, range: Range<usize>) -> Option<Self> {
        let start = range.end - body[range.clone()].trim_start().len();
        let text = Some(body[range].trim()).filter(|it| !it.is_empty())?;
        let (mut content, mut wording) = (String::new(), String::new());
        for event in Parser::new(text) {
            match event {
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                    content += &text;
                    wording += &text;
                }
                Event::Code(code) => {
                    content.extend(["`", &code, "`"]);
                    wording += "{}";
                }
                Event::SoftBreak | Event::HardBreak => wording.push(' '),
                Event::Start(
                    Tag::Link { link_type: LinkType::Inline, dest_url, .. }
                    | Tag::Image { dest_url, .. },
                ) => content += &dest_url,
                _ => {}
            }
        }
        // A link's definition gives no event.
        let mut content = if content.is_empty() { text.to_owned() } else { content };
        content.retain(|it| !it.is_whitespace());
        let (range, wording) = (start..start + text.len(), single_spaced(&wording));
        Some(Self { kind, range, content, wording })
    }
}
