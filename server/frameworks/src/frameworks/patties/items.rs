//! What Patties asks of every item: a default export, and a name of its own.

use agentsmap_code::lookup::{Lookup, Meaning, Space};
use agentsmap_db::{Fact, File, Finding, Notes, Place, project};
use agentsmap_protocol::{Code, Section};

use crate::Db;

/// The default export of an item's file. Its absence is a finding.
pub(super) fn default_export<'db>(
    lookup: &Lookup<'db>,
    file: File,
    what: &str,
    findings: &mut Vec<Finding>,
) -> (Fact<Meaning<'db>>, Place) {
    match lookup.export(file, "default", Space::Value) {
        Fact::Known((meaning, place)) => (Fact::Known(meaning), place),
        Fact::Unknown => (Fact::Unknown, Place::start(file)),
        Fact::Absent => {
            findings.push(no_default_export(file, what));
            (Fact::Absent, Place::start(file))
        }
    }
}

pub(super) fn no_default_export(file: File, what: &str) -> Finding {
    let message = format!(
        "Patties takes this file's default export as {what}, and there is none. Add `export default`."
    );
    Finding::new(Code::NoDefaultExport, Place::start(file), message)
}

/// Reports each item of `section` that shares its name with another.
pub(super) fn report_duplicates(db: &dyn Db, section: Section, notes: &mut Notes) {
    let mut items: Vec<_> =
        notes.definitions.iter().filter(|item| item.section == section).collect();
    items.sort_by_key(|item| &item.name);
    for group in items.chunk_by(|a, b| a.name == b.name).filter(|group| group.len() > 1) {
        for (index, item) in group.iter().enumerate() {
            let other = project::relative(db, group[usize::from(index == 0)].place.file);
            let message = format!(
                "{other} is also the {} `{}`. Rename one of the files.",
                section.noun(),
                item.name
            );
            notes.findings.push(Finding::new(Code::DuplicateName, item.place.clone(), message));
        }
    }
}
