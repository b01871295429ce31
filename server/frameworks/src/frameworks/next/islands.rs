//! The client components that server code imports.

use std::collections::BTreeMap;

use agentsmap_code::handlers::may_be_function;
use agentsmap_code::lookup::{Lookup, Meaning, Space};
use agentsmap_code::{self as code, resolve};
use agentsmap_db::{File, Finding, Part, Place, project, settings};
use agentsmap_index::has_phrase;
use agentsmap_protocol::{Island, Placement, Prop, Section};
use agentsmap_syntax::{Directive, ExportSource, Imported, Module};
use rustc_hash::FxHashSet;

use super::files::{self, Router};
use super::{config, sources};
use crate::Db;

/// The files of `app/` that Next.js renders on the server, unless they say otherwise.
const ENTRIES: &[&str] = &[
    "page",
    "layout",
    "template",
    "default",
    "loading",
    "not-found",
    "global-not-found",
    "forbidden",
    "unauthorized",
];

/// An export, in the last of the project's files that its chain of re-exports reaches.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Origin {
    file: File,
    export: String,
    /// A file in that chain starts with `"use client"`.
    is_client: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Component {
    name: String,
    props: Option<Vec<Prop>>,
    place: Place,
    findings: Vec<Finding>,
}

/// Whether the block has a section for them. Finding them takes most of an app's components, and a
/// table of so many would not fit anyway.
#[salsa::tracked(returns(copy))]
pub(super) fn are_in_block(db: &dyn Db, root: File) -> bool {
    const MAX_CLIENT_FILES: usize = 100;
    let mut clients = sources::own_sources(db, root).iter().filter(|it| says_use_client(db, **it));
    match settings::settings(db, root).sections.get(&Section::Islands) {
        None | Some(Placement::Auto) => clients.nth(MAX_CLIENT_FILES).is_none(),
        Some(placement) => *placement != Placement::Off,
    }
}

#[salsa::tracked(returns(copy))]
fn says_use_client(db: &dyn agentsmap_code::Db, file: File) -> bool {
    has_phrase(db, file, "use client")
}

#[salsa::tracked]
pub(super) fn islands(db: &dyn Db, root: File) -> Part<Island> {
    Part::of(|notes| {
        let mut found: BTreeMap<_, (&Component, Vec<File>)> = BTreeMap::new();
        for &user in server_code(db, root) {
            for origin in client_imports(db, user) {
                let Some(it) = component(db, origin.file, origin.export.clone()) else { continue };
                let file = project::relative(db, origin.file);
                let key = (&it.name, project::rank(db, file), file);
                found.entry(key).or_insert((it, Vec::new())).1.push(user);
            }
        }
        let mut islands = Vec::new();
        for ((name, _, file), (component, users)) in found {
            notes.findings.extend_from_slice(&component.findings);
            notes.define(Section::Islands, name, component.place.clone());
            for user in &users {
                notes.refer(Section::Islands, name, Place::start(*user));
            }
            islands.push(Island {
                name: name.clone(),
                file: file.clone(),
                props: component.props.clone(),
                hydration: Some("use client".to_owned()),
                used_by: project::relative_set(db, users),
            });
        }
        islands
    })
}

/// All that the App Router loads before it meets a `"use client"`.
#[salsa::tracked]
fn server_code(db: &dyn Db, root: File) -> Vec<File> {
    let config = config::config(db, root);
    let entries = files::scan(db, root, Router::App).iter().filter(|(path, _)| {
        let stem = config.page_stem(path).and_then(|stem| stem.rsplit('/').next());
        stem.is_some_and(|stem| ENTRIES.contains(&stem)) && code::dialect(path).is_some()
    });
    let mut pending: Vec<File> = entries.map(|(_, file)| *file).collect();
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    while let Some(file) = pending.pop() {
        if seen.insert(file) && !is_client(db, file) {
            found.push(file);
            pending.extend(code::imports(db, file));
        }
    }
    found
}

#[salsa::tracked(returns(copy))]
fn is_client(db: &dyn agentsmap_code::Db, file: File) -> bool {
    let may_say_so = says_use_client(db, file);
    let start = || code::head(db, file).unwrap_or_else(|| code::module(db, file));
    may_say_so && start().directive == Some(Directive::Client)
        || is_built_as_client(db, File::at(db, file.folder(db)))
}

/// Whether the package around `folder` has a bundler put `"use client"` above all that it builds.
#[salsa::tracked(returns(copy))]
fn is_built_as_client(db: &dyn agentsmap_code::Db, folder: File) -> bool {
    if !project::holds(db, folder, "package.json") {
        return project::parent(db, folder).is_some_and(|parent| is_built_as_client(db, parent));
    }
    let configs = folder.entries(db).iter().filter(|entry| entry.name.contains(".config."));
    let texts = configs.filter_map(|entry| folder.child(db, &entry.name).text(db));
    let mut banners = texts.flat_map(|text| text.split("banner").skip(1));
    banners.any(|rest| rest.split(['}', ';']).next().is_some_and(|it| it.contains("use client")))
}

#[salsa::tracked]
fn client_imports(db: &dyn Db, file: File) -> Vec<Origin> {
    // A `.ts` file has no tags, so its imports alone show that it uses no component.
    let is_typescript = file.name(db).ends_with(".ts") && !is_entry(file.name(db));
    let start =
        code::head(db, file).filter(|it| is_typescript && imported_components(it, "").is_empty());
    if start.is_some() || code::imports(db, file).is_empty() {
        return Vec::new();
    }
    let module = code::module(db, file);
    let lookup = Lookup::new(db, file);
    let origins =
        imported_components(module, file.name(db)).into_iter().filter_map(|(specifier, name)| {
            origin(&lookup, resolve::source(db, file, specifier)?, name)
        });
    origins.filter(|origin| origin.is_client).collect()
}

fn is_entry(file_name: &str) -> bool {
    ENTRIES.iter().any(|entry| file_name.split('.').next() == Some(entry))
}

/// The specifier and the exported name of each import that may be a component.
fn imported_components<'a>(module: &'a Module, file_name: &str) -> Vec<(&'a str, &'a str)> {
    let is_entry = is_entry(file_name);
    let mut found = Vec::new();
    for import in module.imports.iter().filter(|import| !import.type_only) {
        let local = &import.local;
        let mut tags =
            module.elements.iter().map(|it| &it.tag).filter(|it| it.first() == Some(local));
        let is_passed_on = || {
            module
                .exports
                .iter()
                .any(|it| matches!(&it.source, ExportSource::Local(name) if name == local))
        };
        let is_named_so =
            local.starts_with(char::is_uppercase) && local.contains(char::is_lowercase);
        match &import.imported {
            Imported::Namespace => {
                found.extend(tags.filter_map(|tag| Some((&*import.specifier, &**tag.get(1)?))));
            }
            // A file that only re-exports a component does not use it. Its importers do.
            Imported::Name(name)
                if tags.next().is_some() || (is_named_so && (is_entry || !is_passed_on())) =>
            {
                found.push((&import.specifier, name));
            }
            Imported::Name(_) => {}
        }
    }
    let mut declared: Vec<&String> = module.imports.iter().map(|it| &it.specifier).collect();
    declared.extend(module.star_exports.iter().map(|it| &it.specifier));
    for export in &module.exports {
        let ExportSource::From { specifier, imported } = &export.source else { continue };
        declared.push(specifier);
        if let (true, "default", Imported::Name(name)) = (is_entry, &*export.name, imported) {
            found.push((specifier, name));
        }
    }
    // What is left is loaded lazily, as by `dynamic(() => import(…))`.
    found.extend(
        module.loads.iter().filter(|it| !declared.contains(it)).map(|it| (&**it, "default")),
    );
    found
}

fn origin(lookup: &Lookup<'_>, file: File, name: &str) -> Option<Origin> {
    let (db, module) = (lookup.db, code::module(lookup.db, file));
    let from =
        |specifier: &str, name: &str| origin(lookup, resolve::source(db, file, specifier)?, name);
    let search = || {
        let Some(export) = module.exports.iter().find(|it| it.name == name && !it.type_only) else {
            let mut stars = code::stars_for(db, file, name).into_iter().filter(|it| !it.type_only);
            return stars.find_map(|star| from(&star.specifier, name));
        };
        match code::reexported(module, export) {
            Some((specifier, Imported::Name(name)))
                if resolve::source(db, file, specifier).is_some() =>
            {
                from(specifier, name)
            }
            _ => Some(Origin { file, export: name.to_owned(), is_client: false }),
        }
    };
    let found = lookup.once(file, &format!("origin {name}"), None, || lookup.descend(search))?;
    Some(Origin { is_client: found.is_client || is_client(db, file), ..found })
}

#[salsa::tracked]
fn component(db: &dyn Db, file: File, export: String) -> Option<Component> {
    let lookup = Lookup::new(db, file);
    let (meaning, place) = lookup.export(file, &export, Space::Value).known()?;
    if !may_be_function(&meaning) {
        return None;
    }
    let value = if let Meaning::Value(value) = meaning { Some(value) } else { None };
    let name = match export.as_str() {
        "default" => {
            let own = value.and_then(|value| value.name).filter(|name| *name != "default");
            let stem = file.name(db).split('.').next().filter(|stem| *stem != "index");
            own.or(stem).or_else(|| file.folder(db).file_name()?.to_str())?.to_owned()
        }
        _ => export,
    };
    let props = value.and_then(|value| lookup.props(value));
    let props = props.map(|props| props.into_iter().map(Prop::from).collect());
    Some(Component { name, props, place, findings: lookup.obstacles() })
}
