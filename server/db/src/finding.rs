//! A finding, its place and its remedies. A place in code is a span's id, which typing elsewhere in
//! the file does not change.

use std::ops::Range;

use agentsmap_protocol::evaluation::Site;
use agentsmap_protocol::{Code, Section};

use crate::{Db, File};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub code: Code,
    pub place: Place,
    /// Says what is wrong, then how to fix it.
    pub message: String,
    /// What it is about, if the message may change while the problem stays the same.
    pub subject: Option<String>,
    pub remedies: Vec<Remedy>,
}

impl Finding {
    pub fn new(code: Code, place: Place, message: String) -> Self {
        Self { code, place, message, subject: None, remedies: Vec::new() }
    }

    pub fn about(self, subject: &str) -> Self {
        Self { subject: Some(subject.to_owned()), ..self }
    }

    pub fn with(mut self, remedies: impl IntoIterator<Item = Remedy>) -> Self {
        self.remedies.extend(remedies);
        self
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Remedy {
    Regenerate,
    /// Put `new` for `old` where the finding is, if that is what stands there.
    Replace {
        old: String,
        new: String,
        /// Git has recorded the rename, or only the letters' case differs.
        is_certain: bool,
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
    /// Look at another file, which changes nothing.
    Open {
        title: String,
        place: Place,
    },
    /// Give a section of the app at `root` its own file.
    MoveSection {
        root: File,
        section: Section,
    },
}

impl Remedy {
    pub fn replace(old: &str, new: &str) -> Self {
        Self::Replace { old: old.to_owned(), new: new.to_owned(), is_certain: false }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: File,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Span {
    FirstLine,
    /// The id that the file's parser gave to a range. Only that parser can say where it is.
    Syntax(u32),
    Bytes(Range<usize>),
    /// A span from this point to the end of its line. Line and column start at 1.
    Point {
        line: u32,
        column: u32,
    },
}

impl Place {
    pub fn start(file: File) -> Self {
        Self { file, span: Span::FirstLine }
    }

    pub fn syntax(file: File, at: impl Into<u32>) -> Self {
        Self { file, span: Span::Syntax(at.into()) }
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
