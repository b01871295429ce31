//! What an app's doubts become: a list in its facts, and a line in each section that they bear on.

use std::collections::BTreeSet;

use agentsmap_db::{File, Notes, project};
use agentsmap_protocol::{App, Section, Unfollowed};

use crate::prose::prose;
use crate::{Db, Piece, Prose};

const PARTIAL: &str = "The list may be partial: ";
const MAX_FILES: usize = 3;

/// The doubts in `notes`, in order and each once.
pub(crate) fn unfollowed(db: &dyn Db, notes: &Notes) -> Vec<Unfollowed> {
    let stated = notes.doubts.iter().map(|it| Unfollowed {
        section: it.section,
        file: project::relative(db, it.file).clone(),
        reason: it.reason.clone(),
    });
    stated.collect::<BTreeSet<_>>().into_iter().collect()
}

/// Doubts the routes for each option of `config` that is computed.
pub(crate) fn of_options(notes: &mut Notes, config: Option<File>, options: &[(&str, bool)]) {
    for (option, _) in options.iter().filter(|(_, is_computed)| *is_computed) {
        if let Some(config) = config {
            notes.doubt(Section::Routes, config, format!("{option} could not be determined"));
        }
    }
}

/// Gives each partial section one line that names the files, in place of any that says less.
pub(crate) fn remark(db: &dyn Db, root: File, facts: &App, remarks: &mut Vec<(Section, Prose)>) {
    for doubts in facts.partial.chunk_by(|a, b| a.section == b.section) {
        let section = doubts[0].section;
        let name = |it: &Unfollowed| project::in_app(db, root, &it.file.under(project::root(db)));
        let mut files: Vec<String> = doubts.iter().map(name).collect();
        files.dedup();
        let is_such_a_line = |(own, line): &(Section, Prose)| {
            let first = line.pieces().first();
            *own == section && matches!(first, Some(Piece::Text(it)) if it.starts_with(PARTIAL))
        };
        let names_all =
            |line: &Prose| files.iter().all(|it| line.pieces().contains(&Piece::Name(it.clone())));
        remarks.retain(|it| !is_such_a_line(it) || names_all(&it.1));
        if !remarks.iter().any(is_such_a_line) {
            let named = Prose::join(files.iter().take(MAX_FILES).map(|it| Prose::name(it)), ", ");
            let more = (files.len() > MAX_FILES).then_some(" and other files");
            remarks.push((section, prose![PARTIAL, "not all of ", named, more, " was followed."]));
        }
    }
}
