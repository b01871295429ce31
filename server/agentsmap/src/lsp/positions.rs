//! Converts between byte offsets and LSP's lines and characters.

use std::ops::Range;

use tower_lsp_server::ls_types::{self as lsp, Position, PositionEncodingKind, TextEdit};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    /// The client's first choice that we know.
    pub fn choose(offered: &[PositionEncodingKind]) -> Self {
        let named = |kind: &PositionEncodingKind| {
            [Self::Utf8, Self::Utf16].into_iter().find(|it| it.kind() == *kind)
        };
        offered.iter().find_map(named).unwrap_or_default()
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
        }
    }

    fn width(self, letter: char) -> usize {
        match self {
            Self::Utf8 => letter.len_utf8(),
            Self::Utf16 => letter.len_utf16(),
        }
    }
}

pub struct Lines<'a> {
    text: &'a str,
    /// The byte range of each line without its ending. There is at least one.
    lines: Vec<Range<usize>>,
    encoding: Encoding,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, encoding: Encoding) -> Self {
        let mut lines: Vec<_> =
            agentsmap_text::lines(text.as_bytes()).map(|line| line.text).collect();
        if lines.last().is_none_or(|last| last.end < text.len()) {
            lines.push(text.len()..text.len());
        }
        Self { text, lines, encoding }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(line) = self.lines.get(position.line as usize) else { return self.text.len() };
        let mut width = 0;
        let reached = self.text[line.clone()].char_indices().find(|(_, letter)| {
            width += self.encoding.width(*letter);
            width > position.character as usize
        });
        reached.map_or(line.end, |(offset, _)| line.start + offset)
    }

    pub fn position(&self, offset: usize) -> Position {
        let index = self.lines.partition_point(|line| line.start <= offset).saturating_sub(1);
        let line = &self.lines[index];
        let before = &self.text[line.start..self.text.floor_char_boundary(offset.min(line.end))];
        let width: usize = before.chars().map(|letter| self.encoding.width(letter)).sum();
        Position::new(index as u32, width as u32)
    }

    pub fn range(&self, range: &Range<usize>) -> lsp::Range {
        lsp::Range::new(self.position(range.start), self.position(range.end))
    }

    pub fn end_of_line(&self, line: u32) -> Position {
        self.position(self.offset(Position::new(line, u32::MAX)))
    }

    /// One edit to `new` that leaves the equal lines at both ends alone, and the cursor with them.
    pub fn edit_to(&self, new: &str) -> Option<TextEdit> {
        let shared = |old: &mut dyn Iterator<Item = &str>, new: &mut dyn Iterator<Item = &str>| {
            old.zip(new)
                .take_while(|(old, new)| old == new)
                .map(|(line, _)| line.len())
                .sum::<usize>()
        };
        let start = shared(&mut self.text.split_inclusive('\n'), &mut new.split_inclusive('\n'));
        let (old, new) = (&self.text[start..], &new[start..]);
        let tail =
            shared(&mut old.split_inclusive('\n').rev(), &mut new.split_inclusive('\n').rev());
        let range = self.range(&(start..self.text.len() - tail));
        (old != new).then(|| TextEdit::new(range, new[..new.len() - tail].to_owned()))
    }
}
