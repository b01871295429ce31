//! The section of tools, which several libraries fill.

use agentsmap_db::{File, Place, project};
use agentsmap_protocol::{Section, Tool};

use crate::library::Assembly;
use crate::{Db, Prose};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Found {
    pub name: String,
    pub description: Option<String>,
    pub place: Place,
    /// A function of the project registers it.
    pub is_indirect: bool,
}

/// Adds tools to the app's, which stay sorted by name. `opening` says how to add another.
pub(super) fn add(db: &dyn Db, found: Vec<Found>, opening: Prose, assembly: &mut Assembly) {
    if found.is_empty() {
        return;
    }
    for Found { name, description, place, .. } in found {
        let file = project::relative(db, place.file).clone();
        let tool = Tool { name, file, description, input: None, output: None };
        if !assembly.facts.tools.contains(&tool) {
            assembly.notes.define(Section::Tools, &tool.name, place);
            assembly.facts.tools.push(tool);
        }
    }
    assembly.facts.tools.sort_by_cached_key(|it| (it.name.clone(), project::rank(db, &it.file)));
    assembly.open(Section::Tools, opening);
}

/// Says that `file` has tools that are not listed.
pub(super) fn note_unnamed(file: File, assembly: &mut Assembly) {
    assembly.notes.doubt(Section::Tools, file, "a tool's name could not be determined".to_owned());
}
