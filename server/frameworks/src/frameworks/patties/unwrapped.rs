//! Islands that are rendered as plain components, and so never hydrate.

use agentsmap_code::lookup::{Lookup, Meaning};
use agentsmap_code::rendering::{Component, Renderers};
use agentsmap_code::{self as code};
use agentsmap_db::{File, Finding, Place};
use agentsmap_protocol::Code;

use crate::Db;

/// `islands` has each one's file and name. An island is left alone in a file that wraps it somewhere,
/// and in a component that another island renders.
pub(super) fn findings(db: &dyn Db, sources: &[File], islands: &[(File, &str)]) -> Vec<Finding> {
    let is_island = |file: &File| islands.iter().any(|it| it.0 == *file);
    let (mut findings, mut renderers) = (Vec::new(), None);
    for file in
        sources.iter().filter(|it| !is_island(it) && code::imports(db, **it).iter().any(is_island))
    {
        let (lookup, module) = (Lookup::new(db, *file), code::scanned(db, *file));
        let wrapped = wrapped_names(db, *file);
        for element in module.iter().flat_map(|it| &it.elements) {
            let Meaning::Value(value) = lookup.tag(*file, &element.tag) else { continue };
            let Some((_, name)) = islands.iter().find(|it| it.0 == value.file) else { continue };
            let import =
                module.iter().flat_map(|it| &it.imports).find(|it| it.local == element.tag[0]);
            let Some(import) = import
                .filter(|it| it.imported == agentsmap_syntax::Imported::Name("default".into()))
            else {
                continue;
            };
            if wrapped.iter().any(|it| {
                it.as_deref()
                    .is_none_or(|it| it == *name || islands.iter().all(|other| other.1 != it))
            }) {
                continue;
            }
            let renderers = renderers.get_or_insert_with(|| Renderers::among(db, sources));
            if !renderers
                .files_above(&Component { file: *file, name: element.owner.clone() })
                .iter()
                .any(is_island)
            {
                let message = format!(
                    "The island `{name}` is rendered outside `<Island>`, so it never hydrates. Wrap it in `<Island name=\"{name}\">`."
                );
                findings.push(Finding::new(
                    Code::UnwrappedIsland,
                    Place::syntax(*file, import.at),
                    message,
                ));
            }
        }
    }
    findings
}

/// The `name` of each tag that has one, directly or through a wrapper of the app's own. `None` is unknown.
fn wrapped_names(db: &dyn Db, file: File) -> Vec<Option<String>> {
    let lookup = Lookup::new(db, file);
    let elements = code::scanned(db, file).into_iter().flat_map(|module| &module.elements);
    let tags = elements.filter(|it| {
        it.tag.last().is_some_and(|tag| tag.contains("Island"))
            || lookup.tag(file, &it.tag).name_in("patties").is_some()
    });
    tags.filter_map(|it| {
        Some(lookup.string(code::lookup::Value::new(file, it.name.as_ref()?)).known())
    })
    .collect()
}
