//! What a framework adapter says about an app. Nothing here holds a position that typing can move.

use std::ops::Range;
use std::sync::Arc;

use agentsmap_protocol::evaluation::Site;
use agentsmap_protocol::{App, Code, Section};
use agentsmap_syntax::SpanId;

use crate::database::Db;
use crate::inputs::File;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Model {
    pub facts: Arc<App>,
    pub notes: Notes,
    /// False if running modules could add to the facts or to the manifest.
    pub exact: bool,
}

/// All that an adapter gathers besides facts.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Notes {
    pub findings: Vec<Finding>,
    /// Where each item is defined.
    pub definitions: Vec<Mention>,
    /// Where an item is named.
    pub references: Vec<Mention>,
}

/// One section's items, as a query of its own, so that an edit elsewhere does not work them out again.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Part<T> {
    pub items: Vec<T>,
    pub notes: Notes,
}

impl<T> Part<T> {
    pub fn of(gather: impl FnOnce(&mut Notes) -> Vec<T>) -> Self {
        let mut notes = Notes::default();
        Self { items: gather(&mut notes), notes }
    }
}

impl Notes {
    /// Takes in the part's notes, and gives its items.
    pub fn adopt<T: Clone>(&mut self, part: &Part<T>) -> Vec<T> {
        self.findings.extend_from_slice(&part.notes.findings);
        self.definitions.extend_from_slice(&part.notes.definitions);
        self.references.extend_from_slice(&part.notes.references);
        part.items.clone()
    }

    pub fn report(&mut self, code: Code, place: Place, message: String) {
        self.findings.push(Finding::new(code, place, message));
    }

    pub fn define(&mut self, section: Section, name: &str, place: Place) {
        self.definitions.push(Mention { section, name: name.to_owned(), place });
    }

    pub fn refer(&mut self, section: Section, name: &str, place: Place) {
        self.references.push(Mention { section, name: name.to_owned(), place });
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Mention {
    pub section: Section,
    /// A route's name is its URL.
    pub name: String,
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Finding {
    pub code: Code,
    pub place: Place,
    /// Says what is wrong, then how to fix it.
    pub message: String,
    pub remedies: Vec<Remedy>,
}

impl Finding {
    pub fn new(code: Code, place: Place, message: String) -> Self {
        Self { code, place, message, remedies: Vec::new() }
    }

    pub fn with(mut self, remedies: impl IntoIterator<Item = Remedy>) -> Self {
        self.remedies.extend(remedies);
        self
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Remedy {
    Regenerate,
    /// Put `new` for `old` where the finding is, if that is what stands there.
    Replace {
        old: String,
        new: String,
    },
    /// Add `entry` to the array or object literal at `into`.
    Insert {
        title: String,
        into: Place,
        entry: String,
    },
    Append {
        title: String,
        file: File,
        line: String,
    },
    /// Give a section of the app at `root` its own file.
    MoveSection {
        root: File,
        section: Section,
    },
}

impl Remedy {
    pub fn replace(old: &str, new: &str) -> Self {
        Self::Replace { old: old.to_owned(), new: new.to_owned() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Place {
    pub file: File,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Span {
    FirstLine,
    Syntax(SpanId),
    Bytes(Range<usize>),
    /// From there to the end of the line. Both start at 1.
    Point {
        line: u32,
        column: u32,
    },
}

impl Place {
    pub fn start(file: File) -> Self {
        Self { file, span: Span::FirstLine }
    }

    pub fn syntax(file: File, at: SpanId) -> Self {
        Self { file, span: Span::Syntax(at) }
    }

    pub fn bytes(file: File, range: Range<usize>) -> Self {
        Self { file, span: Span::Bytes(range) }
    }

    pub fn site(db: &dyn Db, site: &Site) -> Self {
        Self {
            file: File::at(db, &site.file),
            span: Span::Point { line: site.line, column: site.column },
        }
    }
}

/// Something that a module may state, leave out, or state in a way that cannot be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Fact<T> {
    Known(T),
    Absent,
    Unknown,
}

impl<T> Fact<T> {
    pub fn known(self) -> Option<T> {
        match self {
            Self::Known(value) => Some(value),
            Self::Absent | Self::Unknown => None,
        }
    }

    pub fn and_then<U>(self, next: impl FnOnce(T) -> Fact<U>) -> Fact<U> {
        match self {
            Self::Known(value) => next(value),
            Self::Absent => Fact::Absent,
            Self::Unknown => Fact::Unknown,
        }
    }

    pub fn unless_unknown(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_unknown() { other() } else { self }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }
}

impl<T> From<Option<T>> for Fact<T> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unknown, Self::Known)
    }
}
