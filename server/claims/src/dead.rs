//! The finding for a claim that does not hold.

use agentsmap_db::history::{Removal, Remover};
use agentsmap_db::{File, Finding, Place, Remedy};
use agentsmap_protocol::Code;
use agentsmap_text::wording;

use crate::claim::Claim;
use crate::claims::SILENCER;

/// Something that a claim names, and that is gone.
pub(super) struct Dead<'a> {
    pub code: Code,
    /// A slice of the claim's text.
    pub name: &'a str,
    /// Says what is missing.
    pub message: String,
    /// A guess at what is meant.
    pub nearest: Option<String>,
    pub evidence: Evidence,
}

pub(super) enum Evidence {
    /// The project lacks it, and nothing more is known.
    Absence,
    /// The project has it with this spelling, which differs only in the case of letters.
    Spelling(String),
    /// History has it.
    Removal { by: Remover, new_name: Option<NewName> },
}

pub(super) enum NewName {
    /// It can take the old name's place as it is.
    InPlace(String),
    /// The text around the name must change too.
    Elsewhere(String),
}

impl Evidence {
    pub fn of(removal: Option<Removal>, new_name: Option<NewName>) -> Self {
        removal.map_or(Self::Absence, |removal| Self::Removal { by: removal.by, new_name })
    }
}

impl Dead<'_> {
    pub fn finding(self, document: File, claim: &Claim) -> Finding {
        let (story, certain) = match self.evidence {
            Evidence::Absence => (String::new(), None),
            Evidence::Spelling(right) => (format!(" It is spelled `{right}`."), Some(right)),
            Evidence::Removal { by, new_name } => match new_name {
                Some(NewName::InPlace(name)) => (story(&by, Some(&name)), Some(name)),
                Some(NewName::Elsewhere(name)) => (story(&by, Some(&name)), None),
                None => (story(&by, None), None),
            },
        };
        let otherwise = format!("Correct it, or put `<!-- {SILENCER} -->` on the line above.");
        let advice = match certain {
            Some(_) => "`agentsmap check --fix` corrects it.".to_owned(),
            None => wording::suggest(self.nearest.as_deref(), &otherwise),
        };
        let (old, is_certain) = (self.name.to_owned(), certain.is_some());
        let remedy = certain.or(self.nearest).map(|new| Remedy::Replace { old, new, is_certain });
        let place = Place::bytes(document, claim.range_of(self.name));
        Finding::new(self.code, place, format!("{}{story} {advice}", self.message)).with(remedy)
    }
}

/// A sentence, after a space, that says what took the thing away.
pub(super) fn story(by: &Remover, new_name: Option<&str>) -> String {
    let remover = match by {
        Remover::Commit { id, day } => format!("Commit {id} ({day})"),
        Remover::WorkTree(_) => "An uncommitted change".to_owned(),
    };
    match new_name {
        Some(name) => format!(" {remover} renamed it to `{name}`."),
        None => format!(" {remover} removed it."),
    }
}
