//! The components that are used with a `client:*` directive.

use std::collections::{BTreeMap, BTreeSet};

use agentsmap_code::lookup::Lookup;
use agentsmap_code::{self as code, resolve};
use agentsmap_db::{File, Part, Place, project, walk};
use agentsmap_protocol::{Island, Section};
use agentsmap_syntax::markup::{hydrated_tags, split_mdx};
use agentsmap_syntax::{Dialect, Import, Imported};

use super::config::{config, extension};
use super::files::reachable_sources;
use super::{props, routes};
use crate::Db;

#[derive(Debug, Clone, PartialEq, Eq)]
struct Use {
    tag: String,
    directive: String,
    place: Place,
    specifier: String,
    /// The file that defines the component, unless it is outside the project.
    home: Option<File>,
    export: String,
}

#[salsa::tracked]
pub(super) fn islands(db: &dyn Db, root: File) -> Part<Island> {
    let sources = reachable_sources(db, root).iter().filter(|it| it.name(db).ends_with(".astro"));
    let mut components: BTreeMap<(String, &str), Vec<&Use>> = BTreeMap::new();
    for used in sources.chain(mdx_files(db, root)).flat_map(|file| uses(db, *file)) {
        let rank = |home: File| project::rank(db, project::relative(db, home)).to_string();
        let home = used.home.map_or_else(|| used.specifier.clone(), rank);
        components.entry((home, &used.export)).or_default().push(used);
    }
    Part::of(|notes| {
        let mut islands = Vec::new();
        for uses in components.values() {
            let first = uses[0];
            let name = name(db, first);
            let (props, place) = match first.home {
                Some(home) => {
                    let (props, place, findings) = props::component(db, home, first.export.clone());
                    notes.findings.extend_from_slice(findings);
                    (props.clone(), place.clone())
                }
                None => (None, first.place.clone()),
            };
            let file = project::relative(db, place.file).clone();
            notes.define(Section::Islands, &name, place);
            uses.iter().for_each(|used| notes.refer(Section::Islands, &name, used.place.clone()));
            let directives: BTreeSet<&str> = uses.iter().map(|used| &*used.directive).collect();
            let hydration = Some(Vec::from_iter(directives).join(", "));
            let used_by = project::relative_set(db, uses.iter().map(|used| used.place.file));
            islands.push(Island { name, file, props, hydration, used_by });
        }
        islands.sort_by_cached_key(|it| (it.name.clone(), project::rank(db, &it.file)));
        islands
    })
}

/// A default export goes by its file's name where that is a component's, else by its tag.
fn name(db: &dyn Db, used: &Use) -> String {
    let stem = used.home.and_then(|home| home.name(db).split('.').next());
    match used.export.as_str() {
        "default" => stem.filter(|stem| stem.starts_with(char::is_uppercase)).unwrap_or(&used.tag),
        export => export,
    }
    .to_owned()
}

#[salsa::tracked]
pub(super) fn mdx_files(db: &dyn Db, root: File) -> Vec<File> {
    let config = config(db, root);
    if !config.has_mdx {
        return Vec::new();
    }
    let is_mdx = |file: &File| file.name(db).ends_with(".mdx");
    let mut files = walk::files_below(db, config.src, &|_| true);
    files.retain(is_mdx);
    let pages = routes::scan(db, root).iter().map(|page| page.real);
    let hidden: Vec<File> = pages.filter(|page| is_mdx(page) && !files.contains(page)).collect();
    [files, hidden].concat()
}

#[salsa::tracked]
fn uses(db: &dyn Db, file: File) -> Vec<Use> {
    let Some(text) = file.text(db).filter(|text| text.contains("client:")) else {
        return Vec::new();
    };
    let is_mdx = file.name(db).ends_with(".mdx");
    let mdx = is_mdx.then(|| agentsmap_syntax::parse(&split_mdx(text).0, Dialect::Tsx).module);
    let imports = &mdx.as_ref().unwrap_or_else(|| code::module(db, file)).imports;
    let mut uses = Vec::new();
    for found in hydrated_tags(text, is_mdx) {
        let mut path = found.tag.split('.');
        let local = path.next();
        // Astro can hydrate only what the file imports.
        let Some(Import { specifier, imported, .. }) =
            imports.iter().find(|import| Some(&*import.local) == local)
        else {
            continue;
        };
        let export = match imported {
            Imported::Name(name) => name,
            Imported::Namespace => path.next().unwrap_or("default"),
        };
        let target = resolve::source(db, file, specifier);
        let (home, mut export) = match target {
            Some(target) => definition(&Lookup::new(db, file), target, export)
                .map_or((Some(target), export.to_owned()), |(home, name)| (Some(home), name)),
            None => (None, export.to_owned()),
        };
        export.extend(path.flat_map(|member| [".", member]));
        if export.starts_with("default.") {
            export = export.replacen("default", local.unwrap_or_default(), 1);
        }
        // An Astro component has no code for the browser, so the directive does nothing.
        if extension(home.map_or(specifier, |home| home.name(db))) != "astro" {
            let (place, specifier) = (Place::bytes(file, found.range), specifier.clone());
            let (tag, directive) = (found.tag, found.directive);
            uses.push(Use { tag, directive, place, specifier, home, export });
        }
    }
    uses
}

/// Where `file`'s export comes from, past re-exports. Unlike [`Lookup::export`], it can end at a
/// Svelte or Vue file, whose default export is not written.
fn definition(lookup: &Lookup<'_>, file: File, name: &str) -> Option<(File, String)> {
    let here = || Some((file, name.to_owned()));
    if matches!(extension(file.name(lookup.db)), "astro" | "svelte" | "vue") {
        return here();
    }
    let module = code::module(lookup.db, file);
    let behind = |specifier: &str, name: &str| {
        let target = resolve::source(lookup.db, file, specifier)?;
        lookup.once(target, name, None, || lookup.descend(|| definition(lookup, target, name)))
    };
    let Some(export) = module.exports.iter().find(|it| it.name == name && !it.type_only) else {
        let mut stars = code::stars_for(lookup.db, file, name).into_iter();
        return stars.find_map(|star| behind(&star.specifier, name));
    };
    match code::reexported(module, export) {
        Some((specifier, Imported::Name(inner))) => behind(specifier, inner).or_else(here),
        _ => here(),
    }
}
