//! Where the comment goes that silences a finding.

use agentsmap_db::File;

use crate::claim::Form;
use crate::claims::{SILENCER, claims};
use crate::db::Db;
use crate::passages::passages;

/// The offset and the text to insert, for the claim at `offset`. It goes at the end of the line,
/// since a line of its own would split a table or a paragraph.
pub fn silencer(db: &dyn Db, document: File, offset: usize) -> Option<(usize, String)> {
    let text = document.text(db)?;
    let claim = (claims(db, document).iter())
        .find(|claim| (claim.start..claim.start + claim.text.len()).contains(&offset));
    let is_in_prose = || passages(db, document).iter().any(|it| !it.is_fence && it.holds(offset));
    let form = claim.map(|it| it.form).or_else(|| is_in_prose().then_some(Form::Code))?;
    let line = agentsmap_text::lines(text.as_bytes()).find(|line| line.end > offset)?.text;
    let words = text[line.clone()].trim_end();
    let (words, comment) = match form {
        // A comment would cut off the rest of the command.
        Form::Command if words.ends_with('\\') => return None,
        // Each language has its own comments, and one above the fence covers them all.
        Form::Source | Form::Module => return None,
        Form::Command | Form::Branch => (words, format!(" # {SILENCER}")),
        // The end of a table's row, and a hard break, must stay last.
        Form::Code | Form::Link | Form::Import | Form::Plain | Form::Word => {
            (words.trim_end_matches(['|', '\\']).trim_end(), format!(" <!-- {SILENCER} -->"))
        }
    };
    Some((line.start + words.len(), comment))
}
