//! One place in a document that may name something in the project.

use std::ops::Range;

use crate::hedges::Doubt;
use crate::sentence::Sentence;
use crate::shell;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Claim {
    pub form: Form,
    pub text: String,
    pub start: usize,
    pub sentence: Sentence,
    /// The nearest heading above the claim.
    pub heading: String,
    /// The sentence that leads into its list, table or fence.
    pub lead_in: String,
    /// Where an earlier command in its fence went with `cd`, or the folder above it in a drawn tree.
    pub folder: Option<String>,
    pub doubt: Doubt,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// A code span.
    Code,
    /// A link's destination.
    Link,
    /// The path of an `@path` import.
    Import,
    /// A line in a fence of shell commands.
    Command,
    /// A name in a tree that is drawn in a fence.
    Branch,
    /// A word of running text that has the form of a path.
    Plain,
    /// A name that code in a fence imports or uses.
    Source,
    /// The module that code in a fence imports from.
    Module,
    /// A package manager's name in running text.
    Word,
}

impl Claim {
    /// The bytes of the document that `part`, a slice of the claim's text, stands at.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        let start = self.start + (part.as_ptr() as usize - self.text.as_ptr() as usize);
        start..start + part.len()
    }

    /// The line of `document` that holds the claim, in two parts: before the claim and from it on.
    pub fn line<'a>(&self, document: &'a str) -> (&'a str, &'a str) {
        let (before, after) = document.split_at(self.start);
        let before = &before[before.floor_char_boundary(before.len().saturating_sub(400))..];
        let after = &after[..after.floor_char_boundary(self.text.len() + 400)];
        let is_break = ['\n', '\r'];
        (before.rsplit(is_break).next().unwrap_or(""), after.split(is_break).next().unwrap_or(""))
    }

    /// The words of each command, without a prompt or the variables that are set for it.
    pub fn commands(&self) -> impl Iterator<Item = Vec<&str>> {
        // A code span of one word is a name or a path.
        let is_line =
            self.form == Form::Command || self.form == Form::Code && self.text.contains(' ');
        is_line.then(|| shell::commands(&self.text)).into_iter().flatten()
    }
}
