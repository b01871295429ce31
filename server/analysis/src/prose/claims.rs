//! The pieces of a document that may name something, less those that its words or a comment excuse.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::hedges;
use crate::database::Db;
use crate::inputs::File;
use crate::manifest::{Markers, block};

pub(super) const SILENCER: &str = "agentsmap-ignore";
const SHELLS: &[&str] = &["", "bash", "console", "fish", "powershell", "sh", "shell", "zsh"];
/// Nothing longer names one thing.
const MAX_BYTES: usize = 400;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Claim {
    pub form: Form,
    pub text: String,
    pub start: usize,
    /// The words of its sentence, in lower case and without code.
    pub sentence: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// A code span.
    Code,
    /// A link's destination.
    Link,
    /// A line in a fence of shell commands.
    Command,
}

#[salsa::tracked]
pub(super) fn claims(db: &dyn Db, document: File) -> Vec<Claim> {
    let text = document.text(db).unwrap_or_default();
    let mut masked = text.replace('\r', if text.contains('\n') { "\r" } else { "\n" });
    for part in generated_parts(text) {
        masked.replace_range(part.clone(), &"\n".repeat(part.len()));
    }
    let mut reader = Reader::default();
    for (event, range) in
        Parser::new_ext(&masked, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
            .into_offset_iter()
    {
        reader.read(&masked, &event, range);
    }
    reader
        .claims
        .retain(|claim| claim.text.len() <= MAX_BYTES && !is_silenced(&masked, claim.start));
    reader.claims
}

/// Our blocks, and those that other tools keep between `BEGIN:` and `END:` comments.
pub(super) fn generated_parts(text: &str) -> Vec<Range<usize>> {
    let ours = [Markers::PATTIES, Markers::OURS]
        .into_iter()
        .filter_map(|markers| block::find(text.as_bytes(), markers).ok()?);
    let theirs = text
        .match_indices("<!-- BEGIN:")
        .take(16)
        .filter_map(|(start, _)| Some(start..start + text[start..].find("<!-- END:")?));
    ours.map(|block| block.whole).chain(theirs).collect()
}

/// The comment stands on the claim's line, or alone on the last line above it.
fn is_silenced(text: &str, offset: usize) -> bool {
    let start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    let (line, above) = (
        text[start..].lines().next().unwrap_or_default(),
        text[..start].trim_end().lines().next_back(),
    );
    line.contains(SILENCER)
        || above.is_some_and(|above| {
            above.contains(SILENCER) && above.trim_start().starts_with(['<', '#'])
        })
}

#[derive(Default)]
struct Reader {
    claims: Vec<Claim>,
    /// The words of the current paragraph, item or row, and the claims among them.
    words: String,
    pending: Vec<(usize, Claim)>,
    /// The headings above, by level, and whether each excuses what is below it.
    headings: Vec<(usize, bool)>,
    /// For each open list, table or fence: whether the text that leads into it excuses it.
    lead_ins: Vec<bool>,
    is_last_a_hedge: bool,
    is_in_shell: bool,
    is_struck: bool,
}

impl Reader {
    fn read(&mut self, text: &str, event: &Event<'_>, range: Range<usize>) {
        let source = &text[range.clone()];
        match event {
            Event::Text(_) if self.is_in_shell => {
                let mut start = range.start;
                for line in source.split_inclusive('\n') {
                    let (command, comment) = line.split_once('#').unwrap_or((line, ""));
                    self.note(Form::Command, command.trim_end(), start);
                    self.words += comment;
                    self.flush();
                    start += line.len();
                }
            }
            Event::Text(words) => self.words += words,
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::TableCell) => {
                self.words.push(' ')
            }
            Event::Code(code) => {
                self.note_within(Form::Code, code, source, range.start);
                self.words += "§";
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                self.note_within(Form::Link, dest_url, source, range.start)
            }
            Event::Start(Tag::Strikethrough) => self.is_struck = true,
            Event::End(TagEnd::Strikethrough) => self.is_struck = false,
            // The parser takes the line below a comment for HTML too.
            Event::Html(_) => {
                self.is_last_a_hedge =
                    source.contains(SILENCER) && text[range.end..].trim_start().starts_with("```")
            }
            Event::Start(tag @ (Tag::List(_) | Tag::Table(_) | Tag::CodeBlock(_))) => {
                self.flush();
                self.lead_ins.push(std::mem::take(&mut self.is_last_a_hedge));
                self.is_in_shell = matches!(tag, Tag::CodeBlock(CodeBlockKind::Fenced(kind)) if SHELLS.contains(&kind.trim()));
            }
            Event::End(TagEnd::List(_) | TagEnd::Table | TagEnd::CodeBlock) => {
                self.flush();
                self.lead_ins.pop();
                (self.is_in_shell, self.is_last_a_hedge) = (false, false);
            }
            Event::End(TagEnd::Heading(level)) => {
                let is_hedge = hedges::excuses_section(&self.words.to_lowercase());
                self.headings.retain(|(above, _)| *above < *level as usize);
                self.flush();
                self.headings.push((*level as usize, is_hedge));
                self.is_last_a_hedge = false;
            }
            // A column called "Old path" speaks for all of its rows.
            Event::End(TagEnd::TableHead) => {
                let is_hedge = hedges::excuses_section(&self.words.to_lowercase());
                self.lead_ins.last_mut().into_iter().for_each(|lead_in| *lead_in |= is_hedge);
                self.flush();
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableRow) => self.flush(),
            _ => {}
        }
    }

    /// Text with escapes is not found in its source, and is left alone.
    fn note_within(&mut self, form: Form, text: &str, source: &str, start: usize) {
        if let Some(offset) = source.rfind(text).filter(|_| !self.is_struck) {
            self.note(form, text, start + offset);
        }
    }

    fn note(&mut self, form: Form, text: &str, start: usize) {
        self.pending.push((
            self.words.len(),
            Claim { form, text: text.to_owned(), start, sentence: String::new() },
        ));
    }

    fn flush(&mut self) {
        let words = std::mem::take(&mut self.words);
        let is_excused =
            self.lead_ins.contains(&true) || self.headings.iter().any(|(_, is_hedge)| *is_hedge);
        for (at, claim) in std::mem::take(&mut self.pending) {
            let (before, after) = hedges::sentence_around(&words, at);
            if !is_excused && !hedges::excuses(&before, &after, claim.form) {
                self.claims.push(Claim { sentence: before + &after, ..claim });
            }
        }
        if !words.trim().is_empty() {
            let (last, _) = hedges::sentence_around(
                &words,
                words.trim_end().trim_end_matches(['.', ':']).len(),
            );
            self.is_last_a_hedge = hedges::excuses_what_follows(&last);
        }
    }
}
