//! Finds the claims in a document: the spans, links and commands that may name something in the
//! project.

use std::ops::Range;

use agentsmap_db::File;
use agentsmap_text::block;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::claim::{Claim, Form};
use crate::db::Db;
use crate::hedges::{self, Doubt};
use crate::sentence::{CODE, OUTSIDE, Sentence, earlier, words};
use crate::{fences, links, trees};

pub(super) const SILENCER: &str = agentsmap_protocol::Code::SILENCER;
const SHELLS: &[&str] = &["", "bash", "console", "fish", "powershell", "sh", "shell", "zsh"];
pub(super) const MANAGERS: [&str; 4] = ["bun", "npm", "pnpm", "yarn"];
pub(super) const MARKDOWN: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
/// A claim longer than this is not the name of one thing.
const MAX_BYTES: usize = 400;

#[salsa::tracked]
pub(super) fn claims(db: &dyn Db, document: File) -> Vec<Claim> {
    let masked = hand_written(db, document);
    let mut events = Parser::new_ext(&masked, MARKDOWN).into_offset_iter();
    let mut reader = Reader::default();
    while let Some((event, range)) = events.next() {
        if let Event::Start(Tag::Link { id, dest_url, .. } | Tag::Image { id, dest_url, .. }) =
            &event
        {
            // The target of `[text][id]` is written where the id is defined.
            let defined = events.reference_definitions().get(id).map(|it| it.span.clone());
            let range = defined.unwrap_or(range);
            reader.note_within(Form::Link, dest_url, &masked[range.clone()], range.start);
        } else {
            reader.read(&masked, &event, range);
        }
    }
    reader.claims.sort_by_key(|claim| claim.start);
    reader.claims.dedup_by(|a, b| (a.start, a.form) == (b.start, b.form));
    let silenced = silenced_lines(&masked);
    reader.claims.retain(|claim| {
        let next = silenced.partition_point(|line| line.end <= claim.start);
        !silenced.get(next).is_some_and(|line| line.contains(&claim.start))
    });
    reader.claims
}

#[salsa::tracked(returns(copy))]
pub(super) fn names_another_repository(db: &dyn Db, document: File) -> bool {
    hedges::surely_names_another_repository(&words(document.text(db).unwrap_or_default()))
}

/// The document's text with its generated parts blanked, and `\n` for each line ending. No offset moves.
pub(super) fn hand_written(db: &dyn Db, document: File) -> String {
    let text = document.text(db).unwrap_or_default();
    let mut masked = text.replace("\r\n", " \n").replace('\r', "\n");
    for part in generated_parts(db, text) {
        masked.replace_range(part.clone(), &"\n".repeat(part.len()));
    }
    masked
}

/// Our blocks, and those that other tools keep between `BEGIN:` and `END:` comments.
pub(super) fn generated_parts(db: &dyn Db, text: &str) -> Vec<Range<usize>> {
    let ours = db
        .markers()
        .into_iter()
        .filter_map(|markers| block::find(text.as_bytes(), markers).ok()?);
    let theirs = text
        .match_indices("<!-- BEGIN:")
        .take(16)
        .filter_map(|(start, _)| Some(start..start + text[start..].find("<!-- END:")?));
    ours.map(|block| block.whole).chain(theirs).collect()
}

/// Each line with the comment, and the next one with text if the comment stands alone.
pub(super) fn silenced_lines(text: &str) -> Vec<Range<usize>> {
    let (mut silenced, mut is_below_comment) = (Vec::new(), false);
    for line in agentsmap_text::lines(text.as_bytes()) {
        let words = text[line.text.clone()].trim_start_matches([' ', '\t', '>']).trim_end();
        let has_comment = words.contains(SILENCER);
        if has_comment || is_below_comment {
            silenced.push(line.text);
        }
        if !words.is_empty() {
            is_below_comment = has_comment && words.starts_with(['<', '#']) && !words.contains('`');
        }
    }
    silenced
}

/// The sentence before a list, a table or a fence.
#[derive(Default)]
struct LeadIn {
    text: String,
    doubt: Doubt,
}

/// The state of the fence of shell commands that is being read.
#[derive(Default)]
struct Shell {
    is_open: bool,
    /// The doubt that a comment casts on the commands below it.
    doubt: Doubt,
    /// The folder that the last `cd` went to.
    folder: Option<String>,
    has_cloned: bool,
}

#[derive(Default)]
struct Reader {
    claims: Vec<Claim>,
    /// The words of the current paragraph, item or row, and the claims among them.
    words: String,
    pending: Vec<(usize, Form, String, usize)>,
    heading: String,
    /// The headings above, by level, each with the doubt that it casts on what is below it.
    headings: Vec<(usize, Doubt)>,
    /// One for each open list, table or fence.
    lead_ins: Vec<LeadIn>,
    last: LeadIn,
    shell: Shell,
    is_struck: bool,
    is_commented: bool,
    /// A fence or the front matter is being read, whose words are no prose.
    is_verbatim: bool,
}

impl Reader {
    fn read(&mut self, text: &str, event: &Event<'_>, range: Range<usize>) {
        let source = &text[range.clone()];
        match event {
            Event::Text(_) if self.shell.is_open => {
                let mut start = range.start;
                for line in source.split_inclusive('\n') {
                    self.read_command(line, start);
                    start += line.len();
                }
            }
            Event::Text(words) if self.is_verbatim => self.words += words,
            Event::Text(words) => self.read_words(words, text, range),
            Event::Start(Tag::MetadataBlock(_)) => self.is_verbatim = true,
            Event::End(TagEnd::MetadataBlock(_)) => {
                (self.is_verbatim, self.words) = (false, String::new())
            }
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::TableCell) => {
                self.words.push(' ')
            }
            Event::Code(code) => {
                // A link's text often repeats its target.
                if !self.pending.last().is_some_and(|(_, form, target, start)| {
                    *form == Form::Link && *start > range.start && target.ends_with(&**code)
                }) {
                    self.note_within(Form::Code, code, source, range.start);
                }
                let is_outside = code.starts_with(['~', '$', '%', '<']) && code.contains('/');
                self.words.push(if is_outside { OUTSIDE } else { CODE });
            }
            Event::Start(Tag::Strikethrough) => self.is_struck = true,
            Event::End(TagEnd::Strikethrough) => self.is_struck = false,
            Event::Html(_)
                if source.contains(SILENCER)
                    && text[range.end..].trim_start().starts_with("```") =>
            {
                self.last.doubt = Doubt::All;
            }
            Event::Html(_) | Event::InlineHtml(_) => {
                self.is_commented |= source.contains("<!--");
                for (offset, target) in links::in_html(source).filter(|_| !self.is_commented) {
                    self.pending.push((
                        self.words.len(),
                        Form::Link,
                        target.into(),
                        range.start + offset,
                    ));
                }
                self.is_commented &= !source.contains("-->");
            }
            Event::End(TagEnd::HtmlBlock) if !self.pending.is_empty() => self.flush(),
            Event::Start(Tag::Paragraph) => self.last = LeadIn::default(),
            Event::Start(tag @ (Tag::List(_) | Tag::Table(_) | Tag::CodeBlock(_))) => {
                self.flush();
                let mut lead_in = std::mem::take(&mut self.last);
                lead_in.doubt = lead_in.doubt.max(self.doubt_of_lead_in());
                self.lead_ins.push(lead_in);
                self.shell.is_open = matches!(tag, Tag::CodeBlock(CodeBlockKind::Fenced(kind)) if SHELLS.contains(&kind.trim()));
                self.is_verbatim = matches!(tag, Tag::CodeBlock(_));
                if self.is_verbatim {
                    self.read_tree(source, range.start);
                }
                if let Tag::CodeBlock(CodeBlockKind::Fenced(language)) = tag {
                    self.read_code(language, source, range.start);
                }
            }
            Event::End(TagEnd::List(_) | TagEnd::Table | TagEnd::CodeBlock) => {
                self.flush();
                self.lead_ins.pop();
                self.is_verbatim = false;
                (self.shell, self.last) = (Shell::default(), LeadIn::default());
            }
            Event::End(TagEnd::Heading(level)) => {
                // The title names the project, which may well be an "Example shop".
                let is_title = self.headings.is_empty() && *level as usize == 1;
                let doubt = hedges::doubt_of_section(if is_title { "" } else { &self.words });
                self.headings.retain(|(above, _)| *above < *level as usize);
                self.headings.push((*level as usize, doubt));
                self.heading = self.words.chars().take(80).filter(|_| !is_title).collect();
                self.flush();
                self.last = LeadIn::default();
            }
            // A column called "Old path" speaks for all of its rows.
            Event::End(TagEnd::TableHead) => {
                if let Some(lead_in) = self.lead_ins.last_mut() {
                    lead_in.doubt = hedges::doubt_of_section(&self.words).max(lead_in.doubt);
                }
                self.flush();
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableRow) => self.flush(),
            _ => {}
        }
    }

    fn read_words(&mut self, words: &str, text: &str, range: Range<usize>) {
        // With an escape or an entity in it, the words' offsets are not those of the source.
        if words == &text[range.clone()] && !self.is_struck {
            let mut note = |form: Form, offset: usize, word: &str| {
                let claim =
                    (self.words.len() + offset, form, word.to_owned(), range.start + offset);
                self.pending.push(claim);
            };
            for (offset, path) in links::imports(text, range.clone()) {
                note(Form::Import, offset, path);
            }
            for (offset, path) in links::plain_paths(text, range.clone()) {
                note(Form::Plain, offset, path);
            }
            for word in words.split(|letter: char| !letter.is_alphanumeric()) {
                if MANAGERS.iter().any(|it| it.eq_ignore_ascii_case(word)) {
                    note(Form::Word, word.as_ptr() as usize - words.as_ptr() as usize, word);
                }
            }
        }
        self.words += words;
    }

    fn read_tree(&mut self, fence: &str, start: usize) {
        for branch in trees::branches(fence) {
            // What stands after the name, such as "(planned)", may excuse it.
            self.note(Form::Branch, branch.name, start + branch.offset);
            self.words = format!("{CODE} {}", branch.remark);
            self.shell.folder = Some(branch.folder);
            self.flush();
        }
        self.shell.folder = None;
    }

    fn read_code(&mut self, language: &str, fence: &str, start: usize) {
        let first = fence.find('\n').unwrap_or(fence.len());
        let code = fence[first..].trim_end().trim_end_matches(['`', '~']);
        for (form, span) in fences::needs(language, code) {
            self.note(form, &code[span.clone()], start + first + span.start);
        }
        self.flush();
    }

    fn read_command(&mut self, line: &str, start: usize) {
        let (command, comment) = line.split_once('#').unwrap_or((line, ""));
        self.note(Form::Command, command.trim_end(), start);
        self.shell.has_cloned |= command.contains("git clone");
        if let Some(folder) = folder_entered(command) {
            // A `cd` right after `git clone` leads into this project's root.
            self.shell.folder = (!std::mem::take(&mut self.shell.has_cloned)).then_some(folder);
        }
        self.words += comment;
        self.flush();
        if command.trim().is_empty() {
            self.shell.doubt = hedges::doubt_of_comment(comment);
        }
    }

    /// Text with escapes is not found in its source, and is left alone.
    fn note_within(&mut self, form: Form, text: &str, source: &str, start: usize) {
        if let Some(offset) = source.rfind(text).filter(|_| !self.is_struck) {
            self.note(form, text, start + offset);
        }
    }

    fn note(&mut self, form: Form, text: &str, start: usize) {
        if !text.is_empty() && text.len() <= MAX_BYTES {
            self.pending.push((self.words.len(), form, text.to_owned(), start));
        }
    }

    fn doubt_of_lead_in(&self) -> Doubt {
        self.lead_ins.last().map(|lead_in| lead_in.doubt).unwrap_or_default()
    }

    fn flush(&mut self) {
        let words = std::mem::take(&mut self.words);
        let above = self.headings.iter().map(|(_, doubt)| *doubt);
        let above = above.fold(self.doubt_of_lead_in().max(self.shell.doubt), Doubt::max);
        let paragraph = |at: usize| hedges::doubt_of_earlier(earlier(&words, at));
        for (at, form, text, start) in std::mem::take(&mut self.pending) {
            let sentence = Sentence::around(&words, at);
            let doubt = match form {
                // A link promises its target, though the words above may excuse a mere name.
                Form::Link | Form::Import => {
                    hedges::doubt_of_link(&sentence).max(above.beyond_files())
                }
                Form::Source | Form::Module => above.max(Doubt::Unproven),
                Form::Code | Form::Plain if sentence.is_unreadable() => above.max(Doubt::Unproven),
                _ => above.max(hedges::doubt(&sentence)).max(paragraph(at)),
            };
            if doubt != Doubt::All {
                let heading = self.heading.clone();
                let lead_in = self.lead_ins.last().map(|it| it.text.clone()).unwrap_or_default();
                let folder = if form == Form::Code {
                    folder_entered(&text)
                } else {
                    self.shell.folder.clone()
                };
                self.claims.push(Claim {
                    form,
                    text,
                    start,
                    sentence,
                    heading,
                    lead_in,
                    folder,
                    doubt,
                });
            }
        }
        let words = words.trim_end().trim_end_matches(['.', ':']);
        if !words.is_empty() {
            let last = Sentence::around(words, words.len());
            self.last = LeadIn {
                doubt: hedges::doubt(&last).max(paragraph(words.len())),
                text: last.before,
            };
        }
    }
}

fn folder_entered(commands: &str) -> Option<String> {
    let mut commands = commands.trim_start_matches(['$', ' ', '(']).rsplit(['&', ';']);
    let folder = commands.find_map(|command| command.trim().strip_prefix("cd "))?;
    Some(folder.trim().trim_matches(['"', '\'']).to_owned())
        .filter(|folder| folder.len() <= MAX_BYTES)
}
