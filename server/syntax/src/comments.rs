//! Which comment belongs to what, and what it says.
//!
//! Comments are found by position, because the grammar hangs them on whichever node is open.

use std::ops::Range;

use memchr::memmem;

use crate::Doc;
use crate::tree::{Source, Syntax};
use crate::words::{BLANKS, first_word, is_first_on_line, last_line};

/// Comments that speak to a tool, not to the reader.
const DIRECTIVES: &[&str] = &[
    "@ts-",
    "biome-ignore",
    "deno-lint-",
    "eslint-",
    "oxlint-",
    "prettier-ignore",
    "@__PURE__",
    "#__PURE__",
];

impl Source<'_> {
    /// The doc comment before `offset`. Other comments may stand between.
    pub fn doc_before(self, offset: usize) -> Option<Doc> {
        let comment =
            self.comments_before(offset).find(|comment| is_doc(self.slice(comment.clone())))?;
        let before = self.before(comment.start);
        let line_breaks = line_breaks_at_start(self.after(comment.end));
        let trails_other_code = line_breaks > 0
            && !is_first_on_line(before)
            && !before.trim_end().ends_with(['(', '[', '{', '=', ':', '/']);
        let describes_the_file = line_breaks > 1 && self.opening_doc() == Some(comment.clone());
        (!trails_other_code && !describes_the_file).then(|| read_doc(self.slice(comment)))
    }

    pub fn file_doc(self) -> Option<Doc> {
        self.opening_doc().map(|comment| read_doc(self.slice(comment)))
    }

    /// The comment beside a list item, else the one right above it.
    pub fn item_comment(self, item: Range<usize>) -> Option<String> {
        let leading = || {
            let comment = self.comments_before(item.start).next()?;
            (line_breaks_at_start(self.after(comment.end)) == 0).then(|| self.slice(comment))
        };
        let beside = trailing_comment(self.after(item.end)).or_else(leading);
        beside.and_then(prose).or_else(|| self.comment_above(item.start))
    }

    /// The block comment, or the run of line comments, on the lines right above `offset`.
    pub fn comment_above(self, offset: usize) -> Option<String> {
        let mut lines = Vec::new();
        for comment in self.comments_before(offset) {
            if !is_first_on_line(self.before(comment.start))
                || line_breaks_at_start(self.after(comment.end)) > 1
            {
                break;
            }
            let comment = self.slice(comment);
            match prose(comment) {
                Some(line) if comment.starts_with("//") => lines.push(line),
                Some(block) if lines.is_empty() => return Some(block),
                Some(_) => break,
                None => {}
            }
        }
        joined(lines.iter().rev().map(String::as_str))
    }

    fn opening_doc(self) -> Option<Range<usize>> {
        let mut cursor = self.root.walk();
        let opening = self.root.children(&mut cursor);
        let mut opening =
            opening.take_while(|node| node.is_comment() || node.kind() == "hash_bang_line");
        opening.find(|node| is_doc(self.of(*node))).map(|node| node.byte_range())
    }

    /// The comments between the previous token and `offset`, nearest first.
    fn comments_before(self, mut offset: usize) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let before = self.before(offset).trim_end();
            let may_end_in_comment = before.ends_with("*/")
                || self.slice(before.len()..offset).contains('\n')
                    && memmem::find(last_line(before).as_bytes(), b"//").is_some();
            if !may_end_in_comment {
                return None;
            }
            let comment = self.node_at(before.len() - 1).filter(|node| node.is_comment())?;
            offset = comment.start_byte();
            Some(comment.byte_range())
        })
    }
}

/// The comment after an item or its comma, unless it introduces the next item on the same line.
fn trailing_comment(after_item: &str) -> Option<&str> {
    let rest = after_item.trim_start_matches(BLANKS);
    let after_comma = rest.strip_prefix(',').map(|rest| rest.trim_start_matches(BLANKS));
    let rest = after_comma.unwrap_or(rest);
    if rest.starts_with("//") {
        return rest.lines().next();
    }
    let (comment, following) = rest.split_at(rest.strip_prefix("/*")?.find("*/")? + "/**/".len());
    let is_last = following.trim_start_matches(BLANKS).starts_with(['\r', '\n', ']', '/']);
    (after_comma.is_none() || is_last).then_some(comment)
}

fn line_breaks_at_start(text: &str) -> usize {
    text.chars().take_while(|next| next.is_whitespace()).filter(|&next| next == '\n').count()
}

fn is_doc(comment: &str) -> bool {
    comment.starts_with("/**") && comment != "/**/"
}

/// What a comment of any style tells the reader, on one line.
fn prose(comment: &str) -> Option<String> {
    let text = match comment.strip_prefix("//") {
        Some(line) => joined([line.trim_start_matches('/')]),
        None if is_doc(comment) => read_doc(comment).summary,
        None => joined(block_lines(comment)),
    };
    text.filter(|text| !DIRECTIVES.iter().any(|directive| text.starts_with(directive)))
}

fn read_doc(comment: &str) -> Doc {
    let lines: Vec<&str> = block_lines(comment).flat_map(split_before_returns).collect();
    let is_tag = |line: &&str| line.starts_with('@');
    let description = lines.iter().copied().skip_while(|line| line.is_empty());
    let summary = joined(description.take_while(|line| !line.is_empty() && !is_tag(line)));
    let returns = lines.iter().enumerate().find_map(|(index, line)| {
        let continuation = lines[index + 1..].iter().copied().take_while(|line| !is_tag(line));
        let text = joined([after_returns_tag(line)?].into_iter().chain(continuation))?;
        joined([without_leading_type(&text)])
    });
    Doc { summary, returns }
}

fn block_lines(comment: &str) -> impl Iterator<Item = &str> {
    let inside =
        comment.strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/")).unwrap_or_default();
    inside.trim_matches('*').lines().enumerate().map(|(index, line)| {
        let line = line.trim();
        line.strip_prefix('*').filter(|_| index > 0).unwrap_or(line).trim_start()
    })
}

/// Splits a line before `@returns`, since a short comment has that tag on the line of its summary.
fn split_before_returns(line: &str) -> impl Iterator<Item = &str> {
    let tag = line.find(" @return").filter(|at| after_returns_tag(&line[at + 1..]).is_some());
    [&line[..tag.unwrap_or(line.len())]].into_iter().chain(tag.map(|at| &line[at + 1..]))
}

fn after_returns_tag(line: &str) -> Option<&str> {
    let line = line.strip_prefix('@')?;
    let tag = first_word(line);
    matches!(tag, "return" | "returns").then(|| &line[tag.len()..])
}

fn without_leading_type(text: &str) -> &str {
    if !text.starts_with('{') || text.starts_with("{@") {
        return text;
    }
    let mut depth = 0;
    for (at, brace) in text.match_indices(['{', '}']) {
        depth += if brace == "{" { 1 } else { -1 };
        if depth == 0 {
            let rest = text[at + 1..].trim_start();
            return rest.strip_prefix("- ").unwrap_or(rest);
        }
    }
    text
}

fn joined<'a>(lines: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let words: Vec<&str> = lines.into_iter().flat_map(str::split_whitespace).collect();
    (!words.is_empty()).then(|| words.join(" "))
}
