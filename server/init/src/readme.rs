//! A README as its title, paragraphs and code, each with the headings above it.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::sources::Source;
use super::warnings::Warnings;

const MAX_DESCRIPTION: usize = 400;

#[derive(Debug, Default)]
pub struct Readme {
    pub title: Option<String>,
    pub parts: Vec<Part>,
    /// How many of the parts stand above the title.
    pub above_title: usize,
    pub warnings: Warnings,
}

#[derive(Debug)]
pub struct Part {
    /// The headings above this part, in lower case and outermost first, without the title.
    pub headings: Vec<String>,
    pub form: Form,
    pub text: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Form {
    Paragraph,
    Span,
    /// A code block, with its language.
    Block(String),
}

impl Readme {
    pub fn parse(source: &Source) -> Self {
        let is_rst = source.name.to_lowercase().ends_with(".rst");
        let markdown = if is_rst { from_rst(&source.text) } else { source.text.clone() };
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_GFM;
        let mut reader = Reader::default();
        Parser::new_ext(&markdown, options).for_each(|event| reader.read(event));
        Self { warnings: Warnings::read(&markdown), ..reader.readme }
    }
}

/// Shortens `text`, to whole sentences if at least one fits.
pub fn shorten(text: &str) -> String {
    if text.len() <= MAX_DESCRIPTION && !text.ends_with(':') {
        return text.to_owned();
    }
    let head = &text[..text.floor_char_boundary(MAX_DESCRIPTION)];
    match head.rfind(". ") {
        Some(end) => head[..=end].to_owned(),
        None if head == text => text.trim_end_matches(':').to_owned(),
        None => format!("{}…", head.rsplit_once(' ').map_or(head, |(words, _)| words)),
    }
}

#[derive(Default)]
struct Reader {
    readme: Readme,
    headings: Vec<(usize, String)>,
    text: String,
    /// Bytes of `text` that are within links.
    linked: usize,
    language: String,
    /// How deep within images and struck text.
    hidden: usize,
    links: usize,
    lists: usize,
}

impl Reader {
    fn read(&mut self, event: Event<'_>) {
        match event {
            Event::Start(Tag::Image { .. } | Tag::Strikethrough) => self.hidden += 1,
            Event::End(TagEnd::Image | TagEnd::Strikethrough) => self.hidden -= 1,
            Event::Start(Tag::Link { .. }) => self.links += 1,
            Event::End(TagEnd::Link) => self.links -= 1,
            Event::Start(Tag::List(_) | Tag::BlockQuote(Some(_))) => self.lists += 1,
            Event::End(TagEnd::List(_) | TagEnd::BlockQuote(Some(_))) => self.lists -= 1,
            _ if self.hidden > 0 => {}
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::HtmlBlock) => {
                (self.text, self.linked) = Default::default();
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                self.text.clear();
                self.language = match kind {
                    CodeBlockKind::Fenced(info) => {
                        info.split([' ', ',']).next().unwrap_or_default().to_lowercase()
                    }
                    CodeBlockKind::Indented => String::new(),
                };
            }
            Event::Text(text) | Event::Html(text) => {
                self.linked += if self.links > 0 { text.len() } else { 0 };
                self.text += &text;
            }
            Event::Code(code) => {
                self.text += &code;
                self.push(Form::Span, code.to_string());
            }
            Event::SoftBreak | Event::HardBreak => self.text.push(' '),
            Event::InlineHtml(tag) if tag.starts_with("<br") => self.text.push(' '),
            Event::End(TagEnd::CodeBlock) => {
                self.push(Form::Block(self.language.clone()), self.text.clone());
            }
            Event::End(TagEnd::Heading(level)) => {
                self.heading(level as usize, one_line(&self.text))
            }
            Event::End(TagEnd::Paragraph) if self.lists == 0 => {
                self.paragraph(one_line(&self.text), self.linked);
            }
            Event::End(TagEnd::HtmlBlock) => self.html(),
            _ => {}
        }
    }

    /// Many READMEs centre their title and first sentence.
    fn html(&mut self) {
        let hidden = pattern!(
            r"(?s)<!--.*?(-->|$)|<(table|summary|style|script|su[bp])\b.*?(</(table|summary|style|script|su[bp])>|$)"
        );
        let html = hidden.replace_all(&self.text, "").into_owned();
        for code in pattern!(r"(?s)<pre>(.*?)</pre>").captures_iter(&html) {
            self.push(Form::Block("pre".to_owned()), code[1].to_owned());
        }
        let words = |html: &str| {
            let html = pattern!(r"<br\b[^>]*>").replace_all(html, " ");
            let bare = pattern!(r"<[^>]*>").replace_all(&html, "");
            // The Markdown parser decodes the HTML entities.
            let bare = one_line(&bare);
            let texts = Parser::new(&bare).filter_map(|event| match event {
                Event::Text(text) | Event::Code(text) => Some(text.into_string()),
                _ => None,
            });
            one_line(&texts.collect::<String>())
        };
        for piece in pattern!(r"</(p|h\d|div)>").split(&html) {
            let is_first = self.readme.title.is_none() && self.readme.parts.is_empty();
            let is_name = is_first && piece.contains("<h2") && !words(piece).contains(' ');
            if piece.contains("<h1") || is_name {
                self.heading(1, words(piece));
            } else {
                // Links on lines of their own are no part of the sentence above them.
                let piece = &*pattern!(r"(<br\b[^>]*>\s*)+(<a\s[^>]*>([^<]|<[^/]|</[^a])*</a>[\s·|•-]*|<br\b[^>]*>\s*)+$").replace(piece, "");
                let links = pattern!(r"(?s)<a\s.*?</a>").find_iter(piece);
                self.paragraph(words(piece), links.map(|link| words(link.as_str()).len()).sum());
            }
        }
    }

    fn heading(&mut self, level: usize, text: String) {
        if level == 1
            && !is_section(&text)
            && self.readme.title.is_none()
            && self.headings.is_empty()
        {
            self.readme.title = Some(text);
            self.readme.above_title = self.readme.parts.len();
        } else {
            self.headings.retain(|(above, _)| *above < level);
            self.headings.push((level, text.to_lowercase()));
        }
    }

    fn paragraph(&mut self, text: String, linked: usize) {
        if linked * 10 < text.len() * 6 {
            self.push(Form::Paragraph, text);
        }
    }

    fn push(&mut self, form: Form, text: String) {
        let headings = self.headings.iter().map(|(_, text)| text.clone()).collect();
        self.readme.parts.push(Part { headings, form, text });
    }
}

/// Whether the heading names a usual section, and so is no title.
pub fn is_section(heading: &str) -> bool {
    pattern!(
        r"(?i)^\W*(quick ?start|getting started|install(ation|ing)?|usage|set ?up|development|features|(table of )?contents|licen[sc]e|sponsors|contributing|requirements|documentation)$"
    )
    .is_match(heading)
}

pub fn one_line(text: &str) -> String {
    let words = text.split(|it: char| it.is_whitespace() || it.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The headings, paragraphs and code of reStructuredText, as Markdown.
fn from_rst(text: &str) -> String {
    let is_rule = |line: &str| {
        let mark = line.chars().next().filter(|mark| "=-~^*#+\"'`".contains(*mark));
        line.len() >= 3 && line.trim_end().chars().all(|it| Some(it) == mark)
    };
    let (mut markdown, mut marks) = (String::new(), Vec::new());
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let is_directive = line.starts_with("..") || (line.starts_with(':') && line.trim() != "::");
        if is_rule(line) {
            continue;
        } else if let Some(rule) = lines.next_if(|next| is_rule(next) && !line.trim().is_empty()) {
            let mark = rule.chars().next();
            marks.extend((!marks.contains(&mark)).then_some(mark));
            let level = marks.iter().position(|it| *it == mark).unwrap_or(0).min(5) + 1;
            markdown += &format!("\n{} {}\n\n", "#".repeat(level), line.trim());
            continue;
        } else if !is_directive {
            let line = pattern!(
                r"(?::\w+:)?`([^`<]+?)\s*<[^>]*>`_*|`([^`]+)`_+|:\w+:`~?([^`]+)`|\|[\w -]+\|_?"
            )
            .replace_all(line, "$1$2$3");
            markdown += &format!("{}\n", line.trim_end().replace("::", ":"));
        }
        if is_directive || line.trim_end().ends_with("::") {
            let indent = |line: &str| line.len() - line.trim_start().len();
            let is_inside = |next: &&str| next.trim().is_empty() || indent(next) > indent(line);
            let body: Vec<&str> = std::iter::from_fn(|| lines.next_if(is_inside)).collect();
            let code =
                pattern!(r"^\s*\.\. (?:code|code-block|sourcecode)::\s*(\w*)").captures(line);
            if code.is_some() || !is_directive {
                let language = code.as_ref().map_or("", |code| &code[1]);
                markdown += &format!("\n````{language}\n{}\n````\n", body.join("\n"));
            }
            markdown.push('\n');
        }
    }
    markdown
}
