//! What each section says of itself and of its items. Cells are typed, and hold no Markdown.

use serde_json::Value;

use crate::RelativePath;

/// What stands for a fact that could not be determined.
pub const UNKNOWN: &str = "see source";

/// The type of a section's items.
pub trait Described {
    const ABOUT: About;

    /// With its file, the name is an item's identity. `None` if it could not be determined.
    fn name(&self) -> Option<&str>;

    /// The file that defines it, if one file does.
    fn file(&self) -> Option<&RelativePath>;

    /// Its main fact, for a list that gives each item one line.
    fn detail(&self) -> Option<String>;

    /// One for each column.
    fn cells(&self) -> Vec<Cell<'_>>;

    /// What a summary that lists names calls it, unless it leaves it out.
    fn summary_name(&self) -> Option<&str> {
        self.name()
    }
}

pub struct About {
    pub heading: &'static str,
    /// What one of its items is called.
    pub noun: &'static str,
    pub columns: &'static [Column],
    /// An editor shows above each item where its row is, and a missing row is a finding.
    pub has_lenses: bool,
    /// What a summary calls its list of names, if it has one.
    pub summary_label: Option<&'static str>,
}

/// A column of a table, with its heading.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Column(pub &'static str);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cell<'a> {
    Unknown,
    /// Our own words, which need no escaping.
    Words(&'static str),
    /// A user's prose.
    Text(&'a str),
    Code(&'a str),
    /// A user's text that may be a type.
    TypeOrText(&'a str),
    /// A JSON Schema.
    Schema(&'a Value),
    /// A member of an object type.
    Field {
        name: &'a str,
        is_optional: bool,
        r#type: Option<&'a str>,
    },
    File(&'a RelativePath),
    Files(&'a [RelativePath]),
    /// An item's name and file. The file is left out if the section's advice implies it.
    Named(&'a str, &'a RelativePath),
    /// A request such as `POST /chat`, and the file that should serve it.
    Trigger(&'a str, &'a RelativePath),
    /// The parts, with commas between them.
    List(Vec<Cell<'a>>),
    /// The parts, with nothing between them.
    Phrase(Vec<Cell<'a>>),
}

impl<'a> Cell<'a> {
    pub fn known<T>(value: Option<T>, cell: impl FnOnce(T) -> Self) -> Self {
        value.map_or(Self::Unknown, cell)
    }

    pub fn list<T>(items: Option<&'a [T]>, cell: impl Fn(&'a T) -> Self) -> Self {
        Self::known(items, |items| Self::List(items.iter().map(cell).collect()))
    }

    /// This cell, followed by `note` in parentheses.
    pub fn noting(self, note: impl IntoIterator<Item = Self>) -> Self {
        Self::Phrase(
            [self, Self::Words(" (")].into_iter().chain(note).chain([Self::Words(")")]).collect(),
        )
    }
}
