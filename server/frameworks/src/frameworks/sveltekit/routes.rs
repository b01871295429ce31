//! A folder gives a page, an endpoint, or one of each.

use agentsmap_code as code;
use agentsmap_code::lookup::{Lookup, Space};
use agentsmap_db::{Fact, File, Finding, Notes, Part, Place, project};
use agentsmap_protocol::{Code, Method, Route, RouteKind, Section};
use rustc_hash::FxHashMap;

use super::folders::{self, Folder, Role};
use super::id::{self, Reach, Token};
use super::{actions, config};
use crate::Db;

/// Each optional parameter doubles the shapes of a route.
const MAX_SHAPES: usize = 256;

#[salsa::tracked]
pub(super) fn routes(db: &dyn Db, root: File) -> Part<Route> {
    Part::of(|notes| {
        let folders = notes.adopt(folders::scan(db, root));
        let mut routes = Vec::new();
        for folder in &folders {
            let url = folders::url(db, root, folder);
            let mut add = |kind, methods, place: Place| {
                let file = project::relative(db, place.file).clone();
                notes.define(Section::Routes, &url, place);
                routes.push(Route::new(file, url.clone(), methods, kind));
            };
            if let Some(file) = folder.page() {
                let server = folder.file(Role::PageServer);
                let methods = match server.map(|file| &actions::in_file(db, file).export) {
                    None | Some(Fact::Absent) => Some(vec![Method::Get]),
                    Some(Fact::Known(())) => Some(vec![Method::Get, Method::Post]),
                    Some(Fact::Unknown) => None,
                };
                add(RouteKind::Page, methods, Place::start(file));
            }
            if let Some(file) = folder.file(Role::Endpoint) {
                let (methods, place, findings) =
                    endpoint(db, file, !config::config(db, root).is_before_3);
                add(RouteKind::Api, methods.clone(), place.clone());
                notes.findings.extend_from_slice(findings);
            }
        }
        report_conflicts(db, &folders, notes);
        routes.sort_by_cached_key(|it| (it.url.clone(), it.kind, project::rank(db, &it.file)));
        routes
    })
}

#[salsa::tracked]
fn endpoint(
    db: &dyn Db,
    file: File,
    has_query: bool,
) -> (Option<Vec<Method>>, Place, Vec<Finding>) {
    let lookup = Lookup::new(db, file);
    let candidates: Vec<Method> =
        Method::STANDARD.into_iter().chain(has_query.then_some(Method::Query)).collect();
    let (named, place) = lookup.methods(file, &candidates);
    let methods = match lookup.export(file, "fallback", Space::Value) {
        Fact::Known(_) => {
            let query = named.into_iter().flatten().filter(|method| *method == Method::Query);
            Some(Method::STANDARD.into_iter().chain(query).collect())
        }
        Fact::Absent => named,
        Fact::Unknown => None,
    };
    let mut findings = lookup.obstacles();
    if let Some((_, place)) =
        lookup.export(file, "QUERY", Space::Value).known().filter(|_| !has_query)
    {
        let message = "SvelteKit refuses the export `QUERY` before version 3. Use another method.";
        findings.push(Finding::new(Code::NoHandler, place, message.to_owned()));
    }
    for export in code::module(db, file).exports.iter().filter(|export| !export.type_only) {
        if let Some(method) = Method::named(&export.name.to_uppercase())
            && export.name != method.as_str()
        {
            let message = format!(
                "SvelteKit refuses the export `{}` in an endpoint. Rename it to `{method}`.",
                export.name
            );
            findings.push(Finding::new(Code::NoHandler, Place::syntax(file, export.at), message));
        }
    }
    (methods, place, findings)
}

fn report_conflicts(db: &dyn Db, folders: &[Folder], notes: &mut Notes) {
    let mut owners: FxHashMap<String, File> = FxHashMap::default();
    for (folder, file) in folders.iter().filter_map(|folder| Some((folder, folder.main()?))) {
        let owners = shapes(&folder.id).into_iter().map(|it| *owners.entry(it).or_insert(file));
        let Some(other) = owners.filter(|owner| *owner != file).last() else { continue };
        for (here, there) in [(file, other), (other, file)] {
            let message = format!(
                "{} takes the same requests, so SvelteKit would not start. Remove or rename one.",
                project::relative(db, there)
            );
            notes.report(Code::RouteConflict, Place::start(here), message);
        }
    }
}

/// What SvelteKit compares: an ID without groups and names, with and without each optional
/// parameter, unless a parameter ends it.
fn shapes(id: &str) -> Vec<String> {
    let names = id.split('/').skip(1);
    let names = names.map(|name| if id::is_group(name) { Vec::new() } else { id::tokens(name) });
    let tokens: Vec<Token> =
        names.flat_map(|name| [Token::Text("/".to_owned())].into_iter().chain(name)).collect();
    let expands = !matches!(tokens.last(), Some(Token::Parameter(_)));
    let mut shapes = vec![String::new()];
    for token in tokens {
        let (text, may_be_absent) = match token {
            Token::Text(text) => (text, false),
            Token::Parameter(it) if it.reach == Reach::Optional && expands => {
                (format!("[{:?} {:?}]", Reach::Required, it.matcher), true)
            }
            Token::Parameter(it) => (format!("[{:?} {:?}]", it.reach, it.matcher), false),
        };
        let without = (may_be_absent && shapes.len() < MAX_SHAPES).then(|| shapes.clone());
        shapes.iter_mut().for_each(|shape| *shape += &text);
        shapes.extend(without.into_iter().flatten());
    }
    // SvelteKit closes only the first gap that the dropped parameters leave, so it accepts some
    // conflicting routes.
    let close = |shape: String| match shape.split_once("//") {
        Some((before, after)) => format!("{before}/{}", after.trim_start_matches('/')),
        None => shape,
    };
    let trim = |shape: String| shape.strip_suffix('/').unwrap_or(&shape).to_owned();
    shapes.into_iter().map(close).map(trim).collect()
}
