//! The components that a file's markup uses with a `client:*` directive.

use std::ops::Range;

use crate::embedded::front_matter;
use crate::words::{is_name_char, last_word};

const VOID_ELEMENTS: &[&str] = &[
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hydrated {
    /// The component's name, such as `Counter` or `ui.Counter`.
    pub tag: String,
    /// The attribute's name, such as `client:load`.
    pub directive: String,
    /// The bytes of the tag's name.
    pub range: Range<usize>,
}

enum Within<'a> {
    /// An opening tag. `is_raw` says that the element holds plain text.
    Tag {
        name: &'a str,
        start: usize,
        is_raw: bool,
    },
    Element(&'a str),
    Braces,
    Template,
}

/// Finds the tags with a `client:*` directive, outside comments, scripts, strings and Markdown code.
pub fn hydrated_tags(text: &str, is_mdx: bool) -> Vec<Hydrated> {
    let prose = is_mdx.then(|| split_mdx(text).1);
    let at = front_matter(text).map_or(0, |code| code.end);
    let text = prose.as_deref().unwrap_or(text);
    let mut scanner = Scanner { text, at, is_mdx, open: Vec::new(), found: Vec::new() };
    while let Some(next) = scanner.rest().chars().next() {
        scanner.at += next.len_utf8();
        match scanner.open.last() {
            None | Some(Within::Element(_)) => scanner.in_text(next),
            Some(&Within::Tag { name, start, is_raw }) => scanner.in_tag(next, name, start, is_raw),
            Some(Within::Braces) => scanner.in_code(next),
            Some(Within::Template) => scanner.in_template(next),
        }
    }
    scanner.found
}

/// An MDX file's imports, and its prose without code fences. No offset moves in the prose.
pub fn split_mdx(text: &str) -> (String, String) {
    let start = front_matter(text).map_or(0, |code| code.end);
    let (mut imports, mut prose) = (String::new(), " ".repeat(start));
    let (mut fence, mut is_import) = (None::<&str>, false);
    for line in text[start..].split_inclusive('\n') {
        let inner = line.trim_start_matches([' ', '\t', '>']).trim_end();
        let mark = inner.chars().next().filter(|first| matches!(first, '`' | '~'));
        let (marks, info) = inner.split_at(mark.map_or(0, |mark| run_of(mark, inner)));
        let was_fenced = fence.is_some();
        fence = match fence {
            Some(open) if marks.starts_with(open) && info.is_empty() => None,
            None if marks.len() >= 3 && !info.contains("```") => Some(marks),
            same => same,
        };
        let is_code = was_fenced || fence.is_some();
        is_import = !is_code && !inner.is_empty() && (is_import || line.starts_with("import "));
        if is_import {
            imports += line;
        }
        if is_code || is_import {
            prose.extend(line.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        } else {
            prose += line;
        }
    }
    (imports, prose)
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    is_mdx: bool,
    open: Vec<Within<'a>>,
    found: Vec<Hydrated>,
}

impl<'a> Scanner<'a> {
    fn in_text(&mut self, letter: char) {
        match letter {
            '<' => self.angle(),
            '{' => self.open.push(Within::Braces),
            // HTML lets an element stay open.
            '}' => while matches!(self.open.pop(), Some(Within::Element(_))) {},
            '\\' if self.is_mdx => self.skip_letter(),
            '`' if self.is_mdx => {
                let more = run_of('`', self.rest());
                let ticks = &self.text[self.at - 1..self.at + more];
                self.at += more;
                let end =
                    self.rest().find(ticks).filter(|end| !has_blank_line(&self.rest()[..*end]));
                self.at += end.map_or(0, |end| end + ticks.len());
            }
            _ => {}
        }
    }

    fn in_tag(&mut self, letter: char, name: &'a str, start: usize, is_raw: bool) {
        match letter {
            '"' => self.skip_past("\""),
            '\'' => self.skip_past("'"),
            '`' => self.open.push(Within::Template),
            '{' => self.open.push(Within::Braces),
            '>' => {
                self.open.pop();
                if self.text[..self.at].ends_with("/>") || VOID_ELEMENTS.contains(&name) {
                } else if is_raw {
                    self.skip_past(&format!("</{name}"));
                } else if !self.open.is_empty() {
                    self.open.push(Within::Element(name));
                }
            }
            _ if letter.is_alphabetic() => {
                self.at -= letter.len_utf8();
                let attribute = self.name();
                if attribute.starts_with("client:") {
                    let (tag, directive) = (name.to_owned(), attribute.to_owned());
                    self.found.push(Hydrated { tag, directive, range: start..start + name.len() });
                } else if let ("is:raw", Some(Within::Tag { is_raw, .. })) =
                    (attribute, self.open.last_mut())
                {
                    *is_raw = true;
                }
            }
            _ => {}
        }
    }

    fn in_code(&mut self, letter: char) {
        match letter {
            '{' => self.open.push(Within::Braces),
            '}' => drop(self.open.pop()),
            '`' => self.open.push(Within::Template),
            '\\' => self.skip_letter(),
            '/' if self.rest().starts_with('/') => self.skip_past("\n"),
            '/' if self.rest().starts_with('*') => self.skip_past("*/"),
            '"' | '\'' => {
                let mut is_escaped = false;
                let end = self.rest().find(|next: char| {
                    let ends = next == '\n' || (next == letter && !is_escaped);
                    is_escaped = next == '\\' && !is_escaped;
                    ends
                });
                // A lone quote stands in a regular expression.
                let end = end.filter(|end| self.rest()[*end..].starts_with(letter));
                self.at += end.map_or(0, |end| end + 1);
            }
            '<' => {
                let before = self.text[..self.at - 1].trim_end_matches([' ', '\t']);
                let compares = before.ends_with(|last| is_name_char(last) || ")]".contains(last));
                if !compares || last_word(before) == "return" {
                    self.angle();
                }
            }
            _ => {}
        }
    }

    fn in_template(&mut self, letter: char) {
        match letter {
            '`' => drop(self.open.pop()),
            '\\' => self.skip_letter(),
            '{' if self.text[..self.at].ends_with("${") => self.open.push(Within::Braces),
            _ => {}
        }
    }

    /// Reads the comment or the tag that follows a `<`.
    fn angle(&mut self) {
        if self.rest().starts_with("!--") {
            self.skip_past("-->");
        } else if self.rest().starts_with('/') {
            self.at += 1;
            let name = self.name();
            let mut elements = self.open.iter().rev().map_while(|within| match within {
                Within::Element(name) => Some(*name),
                _ => None,
            });
            if let Some(depth) = elements.position(|open| open == name) {
                self.open.truncate(self.open.len() - depth - 1);
            }
        } else if self.rest().starts_with(|first: char| first.is_alphabetic() || first == '>') {
            let (start, name) = (self.at, self.name());
            self.open.push(Within::Tag { name, start, is_raw: matches!(name, "script" | "style") });
        }
    }

    fn name(&mut self) -> &'a str {
        let rest = self.rest();
        let after = rest.trim_start_matches(|next| is_name_char(next) || ".:-".contains(next));
        self.at += rest.len() - after.len();
        &rest[..rest.len() - after.len()]
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_letter(&mut self) {
        self.at += self.rest().chars().next().map_or(0, char::len_utf8);
    }

    fn skip_past(&mut self, end: &str) {
        self.at += self.rest().find(end).map_or(self.rest().len(), |offset| offset + end.len());
    }
}

fn run_of(mark: char, text: &str) -> usize {
    text.len() - text.trim_start_matches(mark).len()
}

fn has_blank_line(text: &str) -> bool {
    text.contains("\n\n") || text.contains("\n\r\n")
}
