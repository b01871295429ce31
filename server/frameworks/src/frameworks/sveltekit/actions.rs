//! Form actions. A named one is called by the URL that a form posts to, such as `/cart?/add`.

use std::collections::BTreeMap;

use agentsmap_code::lookup::{Lookup, Meaning, Space};
use agentsmap_code::usage;
use agentsmap_db::{Fact, File, Finding, Part, Place, project};
use agentsmap_protocol::{Action, Section};

use super::folders::{self, Role};
use crate::{Db, Served};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Actions {
    pub export: Fact<()>,
    /// Each name, with its summary and its key.
    named: BTreeMap<String, (Option<String>, Place)>,
    /// There may be more than `named`.
    pub is_partial: bool,
    findings: Vec<Finding>,
}

#[salsa::tracked]
pub(super) fn actions(db: &dyn Db, root: File) -> Part<Action> {
    Part::of(|notes| {
        let mut actions = Vec::new();
        for folder in &folders::scan(db, root).items {
            let Some(file) = folder.file(Role::PageServer) else { continue };
            let found = in_file(db, file);
            notes.findings.extend_from_slice(&found.findings);
            if found.is_partial {
                notes.doubt(
                    Section::Actions,
                    file,
                    "not all of its `actions` could be read".to_owned(),
                );
            }
            for (name, (summary, place)) in &found.named {
                let name = format!("{}?/{name}", folders::url(db, root, folder));
                notes.define(Section::Actions, &name, place.clone());
                let file = project::relative(db, file).clone();
                actions.push(Action::new(name, file, summary.clone()));
            }
        }
        actions.sort_by_cached_key(|it| (it.name.clone(), project::rank(db, &it.file)));
        actions
    })
}

/// A default action has no row, but it follows or breaks conventions like any other.
pub(super) fn handlers(db: &dyn Db, root: File) -> Vec<Served<'_>> {
    let mut served = Vec::new();
    for folder in &folders::scan(db, root).items {
        let has_actions = |file: &File| !in_file(db, *file).export.is_absent();
        let Some(file) = folder.file(Role::PageServer).filter(has_actions) else { continue };
        served.extend(usage::of_entries(db, file, "actions").iter().map(|handler| Served {
            name: format!("{}?/{}", folders::url(db, root, folder), handler.name),
            file,
            handler,
        }));
    }
    served
}

#[salsa::tracked]
pub(super) fn in_file(db: &dyn Db, file: File) -> Actions {
    let lookup = Lookup::new(db, file);
    let export = lookup.export(file, "actions", Space::Value);
    let mut named = BTreeMap::new();
    let is_partial = match &export {
        Fact::Known((Meaning::Value(object), _)) => {
            let entries = lookup.entries(*object);
            for entry in &entries.known {
                // A wrapper's comment, as in `guarded(…)`, does not describe the action.
                let defined = || lookup.settle(entry.value)?.doc?.summary.clone();
                named.insert(
                    entry.name.to_owned(),
                    (entry.summary().or_else(defined), entry.place()),
                );
            }
            entries.is_partial
        }
        Fact::Known(_) => true,
        Fact::Absent | Fact::Unknown => false,
    };
    named.remove("default");
    let export = export.and_then(|_| Fact::Known(()));
    Actions { export, named, is_partial, findings: lookup.obstacles() }
}
