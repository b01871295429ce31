//! The finding for a claim that does not hold.

use agentsmap_db::{File, Finding, Place, Remedy};
use agentsmap_protocol::Code;
use agentsmap_text::wording;

use crate::claims;

/// Something that a claim names, and that is gone.
pub(super) struct Dead<'a> {
    pub code: Code,
    /// A slice of the claim's text.
    pub name: &'a str,
    /// Says what is missing.
    pub message: String,
    pub nearest: Option<String>,
}

impl Dead<'_> {
    pub fn finding(self, document: File, claim: &claims::Claim) -> Finding {
        let start = claim.start + (self.name.as_ptr() as usize - claim.text.as_ptr() as usize);
        let otherwise =
            format!("Correct it, or put `<!-- {} -->` on the line above.", claims::SILENCER);
        let message =
            format!("{} {}", self.message, wording::suggest(self.nearest.as_deref(), &otherwise));
        Finding::new(self.code, Place::bytes(document, start..start + self.name.len()), message)
            .with(self.nearest.map(|nearest| Remedy::replace(self.name, &nearest)))
    }
}
