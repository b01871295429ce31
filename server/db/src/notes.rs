//! What is gathered beside an app's facts: findings, and where each item is defined and named.

use agentsmap_protocol::{Code, Section};

use crate::File;
use crate::finding::{Finding, Place};

/// All that an adapter gathers besides facts.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Notes {
    pub findings: Vec<Finding>,
    /// Where each item is defined.
    pub definitions: Vec<Mention>,
    /// Where an item is named.
    pub references: Vec<Mention>,
    /// The files besides the app's code that facts were looked for in.
    pub inputs: Vec<File>,
    pub doubts: Vec<Doubt>,
}

/// Something that bears on a section and was not followed, so the section may lack items or facts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Doubt {
    pub section: Section,
    pub file: File,
    /// A clause without a full stop, such as "`app.lazy` is not understood".
    pub reason: String,
}

/// One section's items, as a query of its own, so that an edit elsewhere does not work them out again.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part<T> {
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
        self.inputs.extend_from_slice(&part.notes.inputs);
        self.doubts.extend_from_slice(&part.notes.doubts);
        part.items.clone()
    }

    pub fn doubt(&mut self, section: Section, file: File, reason: String) {
        self.doubts.push(Doubt { section, file, reason });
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
pub struct Mention {
    pub section: Section,
    /// A route's name is its URL.
    pub name: String,
    pub place: Place,
}
