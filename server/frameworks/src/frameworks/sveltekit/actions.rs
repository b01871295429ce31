//! Form actions. A named one is called by the URL that a form posts to, such as `/cart?/add`.

use std::collections::BTreeMap;

use agentsmap_code::lookup::{Lookup, Meaning, Space, Value};
use agentsmap_db::{Fact, File, Finding, Part, Place, project};
use agentsmap_protocol::{Action, Section};
use agentsmap_syntax::{ExprKind, Key};

use super::folders::{self, Role};
use super::routes;
use crate::Db;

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
            for (name, (summary, place)) in &found.named {
                let name = format!("{}?/{name}", routes::url(db, root, folder));
                notes.define(Section::Actions, &name, place.clone());
                let file = project::relative(db, file).clone();
                actions.push(Action { name, file, summary: summary.clone() });
            }
        }
        actions.sort_by_cached_key(|it| (it.name.clone(), project::rank(db, &it.file)));
        actions
    })
}

#[salsa::tracked]
pub(super) fn in_file(db: &dyn Db, file: File) -> Actions {
    let lookup = Lookup::new(db, file);
    let export = lookup.export(file, "actions", Space::Value);
    let mut named = BTreeMap::new();
    let is_partial = match &export {
        Fact::Known((Meaning::Value(object), _)) => !gather(&lookup, *object, &mut named),
        Fact::Known(_) => true,
        Fact::Absent | Fact::Unknown => false,
    };
    named.remove("default");
    let export = export.and_then(|_| Fact::Known(()));
    Actions { export, named, is_partial, findings: lookup.obstacles() }
}

/// False if a key could not be read.
fn gather<'db>(
    lookup: &Lookup<'db>,
    object: Value<'db>,
    named: &mut BTreeMap<String, (Option<String>, Place)>,
) -> bool {
    let Some(object) = lookup.settle(object) else { return false };
    let ExprKind::Object(properties) = &object.expr.kind else { return false };
    let read = || {
        let mut is_whole = true;
        for property in properties {
            let value = object.part(&property.value);
            match &property.key {
                Key::Name(name) => {
                    let own = property.doc.as_ref().and_then(|doc| doc.summary.clone());
                    // A wrapper's comment, as in `guarded(…)`, does not describe the action.
                    let defined = || lookup.settle(value)?.doc?.summary.clone();
                    let place = Place::syntax(object.file, property.at);
                    named.insert(name.clone(), (own.or_else(defined), place));
                }
                Key::Spread => is_whole &= gather(lookup, value, named),
                Key::Unknown => is_whole = false,
            }
        }
        Some(is_whole)
    };
    lookup.inside(&object, read).unwrap_or(false)
}
