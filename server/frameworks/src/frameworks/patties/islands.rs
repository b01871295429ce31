//! Islands, their props, and the pages that use them.

use std::collections::BTreeMap;

use agentsmap_code as code;
use agentsmap_code::lookup::{Lookup, Meaning, Value};
use agentsmap_code::props::is_unserializable_class;
use agentsmap_code::rendering::{Component, Renderers};
use agentsmap_db::{Fact, File, Finding, Notes, Place, Remedy, project};
use agentsmap_protocol::{Code, Island, Prop, Section};
use agentsmap_syntax::{Element, ExprKind, Key};
use agentsmap_text::wording;
use rustc_hash::FxHashSet;

use super::files::{reachable_sources, scan, stem_in_section};
use super::items::{default_export, report_duplicates};
use crate::Db;

#[derive(Debug, Clone, PartialEq, Eq)]
struct IslandFile {
    name: String,
    props: Option<Vec<Prop>>,
    /// The props whose types already have a finding.
    unserializable: Vec<String>,
    place: Place,
    findings: Vec<Finding>,
}

/// One `<Island name="…">`.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Use {
    name: String,
    place: Place,
    holder: Component,
    /// The findings about the values that are passed, each with its prop's name.
    findings: Vec<(String, Finding)>,
}

pub(super) fn islands(db: &dyn Db, root: File, notes: &mut Notes) -> Vec<Island> {
    let mut files: Vec<&IslandFile> =
        scan(db, root, Section::Islands).iter().map(|file| island_file(db, root, *file)).collect();
    files.sort_by_key(|island| &island.name);
    for island in &files {
        notes.findings.extend_from_slice(&island.findings);
        notes.define(Section::Islands, &island.name, island.place.clone());
    }
    report_duplicates(db, Section::Islands, notes);

    let pages: FxHashSet<File> = scan(db, root, Section::Routes).iter().copied().collect();
    let sources = reachable_sources(db, root);
    let named: Vec<_> = scan(db, root, Section::Islands)
        .iter()
        .map(|it| (*it, &*island_file(db, root, *it).name))
        .collect();
    notes.findings.extend(super::unwrapped::findings(db, sources, &named));
    let mut renderers = None;
    let mut users: BTreeMap<&str, Vec<File>> = BTreeMap::new();
    for used in sources.iter().flat_map(|file| uses(db, *file)) {
        notes.refer(Section::Islands, &used.name, used.place.clone());
        let Ok(index) = files.binary_search_by_key(&&used.name, |island| &island.name) else {
            notes.findings.push(unknown_island(used, &files));
            continue;
        };
        let unreported =
            used.findings.iter().filter(|(prop, _)| !files[index].unserializable.contains(prop));
        notes.findings.extend(unreported.map(|(_, finding)| finding.clone()));
        let users = users.entry(&used.name).or_default();
        users.push(used.place.file);
        if !pages.contains(&used.place.file) {
            let above = renderers
                .get_or_insert_with(|| Renderers::among(db, sources))
                .files_above(&used.holder);
            users.extend(above.into_iter().filter(|file| pages.contains(file)));
        }
    }
    let describe = |island: &&IslandFile| Island {
        name: island.name.clone(),
        file: project::relative(db, island.place.file).clone(),
        props: island.props.clone(),
        hydration: Some(format!("[data-island=\"{}\"]", island.name)),
        used_by: project::relative_set(
            db,
            users.get(island.name.as_str()).into_iter().flatten().copied(),
        ),
    };
    files.iter().map(describe).collect()
}

#[salsa::tracked]
fn island_file(db: &dyn Db, root: File, file: File) -> IslandFile {
    let name = stem_in_section(db, root, Section::Islands, file).0.replace('/', "-");
    let lookup = Lookup::new(db, file);
    let mut findings = Vec::new();
    let (export, place) =
        default_export(&lookup, file, &format!("the island `{name}`"), &mut findings);
    let props = if let Fact::Known(Meaning::Value(component)) = export {
        lookup.props(component)
    } else {
        None
    };
    findings.extend(lookup.obstacles());

    let mut unserializable = Vec::new();
    for prop in props.iter().flatten() {
        if let Some(what) =
            prop.written.and_then(|(home, member)| lookup.unserializable(home, &member.value))
        {
            let at = prop.place().filter(|at| at.file == file).unwrap_or(place.clone());
            findings.push(unserializable_prop(&name, &prop.name, &what, at));
            unserializable.push(prop.name.clone());
        }
    }
    let props = props.map(|props| props.into_iter().map(Prop::from).collect());
    IslandFile { name, props, unserializable, place, findings }
}

#[salsa::tracked]
fn uses<'db>(db: &'db dyn Db, file: File) -> Vec<Use> {
    let lookup = Lookup::new(db, file);
    let read = |element: &'db Element| {
        let name = Value::new(file, element.name.as_ref()?);
        lookup.tag(file, &element.tag).name_in("patties").filter(|name| *name == "Island")?;
        let text = lookup.string(name).known()?;
        let props = element.props.as_ref().and_then(|props| lookup.settle(Value::new(file, props)));
        let findings =
            props.map(|props| unserializable_values(&lookup, &text, props)).unwrap_or_default();
        Some(Use {
            name: text,
            place: name.place(),
            holder: Component { file, name: element.owner.clone() },
            findings,
        })
    };
    code::scanned(db, file)
        .into_iter()
        .flat_map(|module| &module.elements)
        .filter_map(read)
        .collect()
}

fn unserializable_values<'db>(
    lookup: &Lookup<'db>,
    island: &str,
    props: Value<'db>,
) -> Vec<(String, Finding)> {
    let ExprKind::Object(properties) = &props.expr.kind else { return Vec::new() };
    let mut findings = Vec::new();
    for property in properties {
        if let (Key::Name(name), Some(what)) =
            (&property.key, unserializable_value(lookup, props.part(&property.value)))
        {
            findings.push((
                name.clone(),
                unserializable_prop(island, name, &what, Place::syntax(props.file, property.at)),
            ));
        }
    }
    findings
}

fn unserializable_value<'db>(lookup: &Lookup<'db>, value: Value<'db>) -> Option<String> {
    let value = lookup.settle(value)?;
    let within = |part| unserializable_value(lookup, value.part(part));
    lookup.inside(&value, || match &value.expr.kind {
        ExprKind::Function(_) => Some("a function".to_owned()),
        ExprKind::BigInt => Some("a bigint".to_owned()),
        ExprKind::New(call) | ExprKind::Call(call) => {
            match (lookup.follow(value.part(&call.callee)), &value.expr.kind) {
                (Meaning::Global(name), ExprKind::New(_)) if is_unserializable_class(&name) => {
                    Some(format!("a {name}"))
                }
                (Meaning::Global(name), _) if name == "BigInt" => Some("a bigint".to_owned()),
                _ => None,
            }
        }
        ExprKind::Array(items) => {
            items.iter().filter(|item| !item.spread).find_map(|item| within(&item.value))
        }
        ExprKind::Object(properties) => {
            properties.iter().find_map(|property| within(&property.value))
        }
        _ => None,
    })
}

fn unserializable_prop(island: &str, prop: &str, what: &str, place: Place) -> Finding {
    let message = format!(
        "The prop `{prop}` of the island `{island}` holds {what}, but props travel as JSON. Pass a string, a number or plain data."
    );
    Finding::new(Code::UnserializableProp, place, message)
}

fn unknown_island(used: &Use, islands: &[&IslandFile]) -> Finding {
    let nearest = wording::nearest(&used.name, islands.iter().map(|island| island.name.as_str()));
    let nested = || {
        islands
            .iter()
            .map(|island| island.name.as_str())
            .find(|name| name.ends_with(&format!("-{}", used.name)))
    };
    let nearest = nearest.or_else(nested);
    let fix =
        wording::suggest(nearest, "An island's name is its path in `islands/`, with `-` for `/`.");
    let finding = Finding::new(
        Code::UnknownIsland,
        used.place.clone(),
        format!("There is no island `{}`, so this never hydrates. {fix}", used.name),
    );
    finding.about(&used.name).with(nearest.map(|nearest| Remedy::replace(&used.name, nearest)))
}
