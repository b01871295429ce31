//! The running text and the fences of a document, for the checks that look for plain words.

use std::ops::Range;

use agentsmap_db::File;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::claims::{MARKDOWN, hand_written, silenced_lines};
use crate::db::Db;
use crate::hedges::{self, Doubt};
use crate::sentence::Sentence;

/// A paragraph, an item, a heading, a table's row or a fence.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Passage {
    pub start: usize,
    /// Each byte is at its distance from `start`. Spaces stand for what is silenced or struck out, and
    /// for all markup but backticks and the bars of a table.
    pub text: String,
    pub is_fence: bool,
    /// The doubt that the headings above it and its lead-in cast.
    above: Doubt,
}

impl Passage {
    pub fn holds(&self, offset: usize) -> bool {
        (self.start..self.start + self.text.len()).contains(&offset)
    }

    pub fn sentence(&self, at: usize) -> Sentence {
        Sentence::around(&self.text, at)
    }

    /// The doubt on the name at `range` of the text.
    pub fn doubt(&self, range: Range<usize>) -> Doubt {
        let mut sentence = self.sentence(range.start);
        sentence.after = sentence.after.get(range.len()..).unwrap_or_default().to_owned();
        if !self.is_fence {
            return self.above.max(hedges::doubt(&sentence));
        }
        // Only a comment speaks of the code: the one on its line, or on the line above.
        let before = self.text[..range.start].rsplit('\n').take(2);
        let lines = before.chain(self.text[range.end..].lines().next());
        let comments = lines.filter_map(|it| it.split_once("//").or(it.split_once('#')));
        let doubts = comments.map(|(_, comment)| doubt_of_lead_in(comment));
        doubts.fold(self.above, Doubt::max)
    }

    fn put(&mut self, start: usize, source: &str) {
        if self.text.is_empty() {
            self.start = start;
        }
        if let Some(gap) = start.checked_sub(self.start + self.text.len()) {
            self.text.extend(std::iter::repeat_n(' ', gap));
            self.text += source;
        }
    }

    fn blank(&mut self, lines: &[Range<usize>]) {
        let (start, end) = (self.start, self.start + self.text.len());
        let first = lines.partition_point(|line| line.end <= start);
        for line in lines[first..].iter().take_while(|line| line.start < end) {
            let part = line.start.max(start) - start..line.end.min(end) - start;
            self.text.replace_range(part.clone(), &" ".repeat(part.len()));
        }
    }
}

#[salsa::tracked]
pub(super) fn passages(db: &dyn Db, document: File) -> Vec<Passage> {
    let masked = hand_written(db, document);
    let mut reader = Reader { silenced: silenced_lines(&masked), ..Reader::default() };
    for (event, range) in Parser::new_ext(&masked, MARKDOWN).into_offset_iter() {
        reader.read(&event, range.start, &masked[range]);
    }
    reader.passages
}

#[derive(Default)]
struct Reader {
    passages: Vec<Passage>,
    open: Passage,
    silenced: Vec<Range<usize>>,
    /// The headings above, by level.
    headings: Vec<(usize, Doubt)>,
    /// One for each open list, table or fence.
    lead_ins: Vec<Doubt>,
    /// What the last passage says of a list, a table or a fence right after it.
    last: Doubt,
    is_skipped: bool,
}

impl Reader {
    fn read(&mut self, event: &Event<'_>, start: usize, source: &str) {
        match event {
            Event::Text(_) | Event::Code(_) if !self.is_skipped => self.open.put(start, source),
            Event::End(TagEnd::TableCell) => self.open.put(start + source.len(), "|"),
            Event::Start(Tag::Strikethrough | Tag::MetadataBlock(_)) => self.is_skipped = true,
            Event::End(TagEnd::Strikethrough | TagEnd::MetadataBlock(_)) => self.is_skipped = false,
            Event::Start(tag @ (Tag::List(_) | Tag::Table(_) | Tag::CodeBlock(_))) => {
                self.flush();
                self.open.is_fence = matches!(tag, Tag::CodeBlock(_));
                let is_silenced =
                    self.open.is_fence && self.silenced.iter().any(|line| line.contains(&start));
                self.lead_ins.push(if is_silenced { Doubt::All } else { self.last });
            }
            Event::End(TagEnd::List(_) | TagEnd::Table | TagEnd::CodeBlock) => {
                self.flush();
                self.lead_ins.pop();
                self.last = Doubt::None;
            }
            Event::End(TagEnd::Heading(level)) => {
                let level = *level as usize;
                // The title names the project, which may well be an "Example shop".
                let is_title = self.headings.is_empty() && level == 1;
                let doubt = hedges::doubt_of_section(if is_title { "" } else { &self.open.text });
                self.headings.retain(|(above, _)| *above < level);
                self.headings.push((level, doubt));
                self.flush();
                self.last = Doubt::None;
            }
            // A column called "Old" speaks for all of its rows.
            Event::End(TagEnd::TableHead) => {
                if let Some(lead_in) = self.lead_ins.last_mut() {
                    *lead_in = hedges::doubt_of_section(&self.open.text).max(*lead_in);
                }
                self.flush();
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableRow) => self.flush(),
            _ => {}
        }
    }

    fn flush(&mut self) {
        let mut passage = std::mem::take(&mut self.open);
        if passage.text.is_empty() {
            return;
        }
        let headings = self.headings.iter().map(|(_, doubt)| *doubt);
        passage.above = headings.chain(self.lead_ins.iter().copied()).max().unwrap_or_default();
        self.last = doubt_of_lead_in(&passage.text);
        passage.blank(&self.silenced);
        self.passages.push(passage);
    }
}

/// The doubt that the last sentence of `text` casts on what follows it.
fn doubt_of_lead_in(text: &str) -> Doubt {
    let text = text.trim_end().trim_end_matches(['.', ':']);
    hedges::doubt(&Sentence::around(text, text.len()))
}
