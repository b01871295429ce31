//! The text of a type on one line, without comments.

use std::ops::Range;

use tree_sitter::Node;

use crate::tree::{Source, Syntax};

/// The line is built once for an outermost type. Each type inside it is a slice of that line.
pub(crate) struct OneLine {
    line: String,
    tokens: Vec<Token>,
}

struct Token {
    written: Range<usize>,
    in_line: Range<usize>,
}

impl OneLine {
    pub fn new(source: Source, root: Node) -> Self {
        let mut writer = Writer {
            source,
            line: String::new(),
            tokens: Vec::new(),
            end: root.start_byte(),
            gap: Gap::None,
        };
        let mut pending = vec![(root, false)];
        while let Some((node, is_member)) = pending.pop() {
            if is_member && !writer.line.ends_with(['{', ',', ';']) {
                writer.line.push(';');
            }
            let kind = node.kind();
            if node.is_comment() {
                writer.skip(node);
            } else if node.child_count() == 0
                || matches!(kind, "string" | "template_literal_type" | "template_string")
            {
                writer.write(node);
            } else {
                let mut children = node.all_children();
                // A leading `|` only aligns the lines of a union.
                if matches!(kind, "union_type" | "intersection_type") && !children[0].is_named() {
                    writer.skip(children.remove(0));
                }
                let has_members = matches!(kind, "object_type" | "interface_body");
                let is_member = |child: Node| has_members && child.is_named() && !child.is_extra();
                pending.extend(children.into_iter().rev().map(|child| (child, is_member(child))));
            }
        }
        OneLine { line: writer.line, tokens: writer.tokens }
    }

    pub fn of(&self, node: Node) -> String {
        self.between(node.byte_range())
    }

    pub fn between(&self, written: Range<usize>) -> String {
        let first = self.tokens.partition_point(|token| token.written.start < written.start);
        let end = self.tokens.partition_point(|token| token.written.end <= written.end);
        let tokens = self.tokens.get(first..end).unwrap_or_default();
        let in_line = tokens
            .first()
            .zip(tokens.last())
            .map(|(first, last)| first.in_line.start..last.in_line.end);
        in_line.and_then(|range| self.line.get(range)).unwrap_or_default().to_owned()
    }
}

/// What stands between the last token and the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    Space,
    /// A line break or a comment: no space is kept for it inside a bracket or before a separator.
    Layout,
}

struct Writer<'t> {
    source: Source<'t>,
    line: String,
    tokens: Vec<Token>,
    /// How much of the source has been seen.
    end: usize,
    gap: Gap,
}

impl Writer<'_> {
    fn write(&mut self, token: Node) {
        self.advance_to(token.start_byte());
        // A repair may have put a token where the source has whitespace.
        if !self.source.of(token).trim().is_empty() {
            self.push(token.byte_range());
        }
    }

    fn skip(&mut self, token: Node) {
        self.advance_to(token.start_byte());
        self.gap = Gap::Layout;
        self.end = token.end_byte();
    }

    fn advance_to(&mut self, offset: usize) {
        let between = self.source.slice(self.end..offset);
        if !between.is_empty() {
            self.gap = self.gap.max(if between.contains('\n') { Gap::Layout } else { Gap::Space });
        }
        // A repair may have blanked a word.
        if !between.trim().is_empty() {
            let start = offset - between.trim_start().len();
            self.gap = if start == self.end { Gap::None } else { self.gap };
            self.push(start..start + between.trim().len());
            self.gap = Gap::Space;
        }
        self.end = offset;
    }

    fn push(&mut self, written: Range<usize>) {
        let text = self.source.slice(written.clone());
        let closes = matches!(text, ")" | "]" | ">");
        if self.gap == Gap::Layout && closes && self.line.ends_with(',') {
            self.line.pop();
            self.tokens.pop();
        }
        let is_tight =
            closes || matches!(text, "," | ";" | ".") || self.line.ends_with(['(', '[', '<']);
        if self.gap == Gap::Space || self.gap == Gap::Layout && !is_tight {
            self.line.push(' ');
        }
        let start = self.line.len();
        for (index, line) in text.lines().enumerate() {
            self.line.extend(if index == 0 { ["", line] } else { [" ", line.trim_start()] });
        }
        self.end = written.end;
        self.gap = Gap::None;
        self.tokens.push(Token { written, in_line: start..self.line.len() });
    }
}
