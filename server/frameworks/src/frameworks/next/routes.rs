//! Each route's methods, and the files that Next.js would refuse.

use agentsmap_code as code;
use agentsmap_code::lookup::{Lookup, Space};
use agentsmap_code::usage;
use agentsmap_db::{Fact, File, Finding, Notes, Part, Place, project};
use agentsmap_protocol::{Code, Method, Route, RouteKind, Section, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

use super::config;
use super::files::Router;
use super::urls::{Role, RouteFile, route_files};
use crate::Db;

#[derive(Debug, Clone, PartialEq, Eq)]
struct Exports {
    methods: Option<Vec<Method>>,
    place: Place,
    findings: Vec<Finding>,
}

#[salsa::tracked]
pub(super) fn routes(db: &dyn Db, root: File) -> Part<Route> {
    // With other extensions, these files may be no routes at all.
    let is_certain = !config::config(db, root).page_extensions.is_unknown();
    Part::of(|notes| {
        let (files, mut routes) = (route_files(db, root), Vec::new());
        for same_url in files.chunk_by(|a, b| a.url == b.url) {
            for (index, route) in same_url.iter().enumerate() {
                let Exports { methods, place, findings } = exports(db, route.file, route.role);
                notes.findings.extend(findings.iter().filter(|_| is_certain).cloned());
                // A slot fills a part of the page that is listed.
                if route.role == Role::Slot && index > 0 {
                    notes.refer(Section::Routes, &route.url, place.clone());
                    continue;
                }
                notes.define(Section::Routes, &route.url, place.clone());
                let is_page = matches!(route.role, Role::Page | Role::Slot);
                let kind = if is_page { RouteKind::Page } else { RouteKind::Api };
                let file = project::relative(db, route.file).clone();
                routes.push(Route::new(file, route.url.clone(), methods.clone(), kind));
            }
        }
        if is_certain {
            report_conflicts(db, files, notes);
        }
        routes
    })
}

#[salsa::tracked]
fn exports(db: &dyn Db, file: File, role: Role) -> Exports {
    let methods =
        matches!(role, Role::Page | Role::Slot | Role::Metadata).then(|| vec![Method::Get]);
    let mut found = Exports { methods, place: Place::start(file), findings: Vec::new() };
    if code::dialect(file.name(db)).is_none() || code::module(db, file).commonjs.is_some() {
        return found;
    }
    let lookup = Lookup::new(db, file);
    if role == Role::Handler {
        (found.methods, found.place) = lookup.methods(file, &Method::STANDARD);
        found.findings = lookup.obstacles();
        if found.methods.as_ref().is_some_and(Vec::is_empty) {
            let message = "This route exports no method, so Next.js answers each request with 405. Export `GET`, `POST` or another, by name and in capitals.";
            found.findings.push(Finding::new(Code::NoHandler, Place::start(file), message.into()));
        }
        return found;
    }
    if role == Role::PagesApi {
        let methods = usage::of_default_export(db, file).iter().map(|handler| handler.method);
        found.methods = methods.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty());
    }
    match lookup.export(file, "default", Space::Value) {
        Fact::Known((_, place)) => found.place = place,
        Fact::Absent if matches!(role, Role::Page | Role::Slot) => {
            let message = "Next.js takes this file's default export as a page, and there is none. Add `export default`, or move the file.";
            found.findings.push(Finding::new(
                Code::NoDefaultExport,
                Place::start(file),
                message.into(),
            ));
        }
        Fact::Absent => {}
        Fact::Unknown => found.findings = lookup.obstacles(),
    }
    found
}

/// Files with one URL, and the other pairs that Next.js cannot tell apart.
fn report_conflicts(db: &dyn Db, files: &[RouteFile], notes: &mut Notes) {
    let mut report =
        |first: &RouteFile, second: &RouteFile, problem: &dyn Fn(&RouteFile) -> String| {
            for (one, other) in [(first, second), (second, first)] {
                let message = format!("{} {}", project::relative(db, other.file), problem(other));
                notes.report(
                    Code::RouteConflict,
                    exports(db, one.file, one.role).place.clone(),
                    message,
                );
            }
        };
    let mut first_of_shape: FxHashMap<Shape<'_>, &RouteFile> = FxHashMap::default();
    let mut first_parameter: FxHashMap<(Router, &str), (&str, &RouteFile)> = FxHashMap::default();
    let mut renamed = FxHashSet::default();
    for route in files.iter().filter(|route| route.role < Role::Metadata) {
        // `[[...rest]]` also takes the URL of its folder.
        let url = route
            .url
            .strip_suffix("/*?")
            .map_or(route.url.as_str(), |it| if it.is_empty() { "/" } else { it });
        let first = *first_of_shape.entry(Shape(url)).or_insert(route);
        if first != route {
            report(first, route, &|other| {
                format!(
                    "also gives `{}`, and Next.js cannot serve both. Remove or rename one.",
                    other.url
                )
            });
            continue;
        }
        for (at, _) in route.url.match_indices("/:") {
            let (folder, rest) = route.url.split_at(at);
            let name = rest.split('/').nth(1).unwrap_or_default();
            let (first_name, first) =
                *first_parameter.entry((route.router, folder)).or_insert((name, route));
            if first_name != name && renamed.insert((folder, name)) {
                report(first, route, &|other| {
                    format!(
                        "gives `{}`, with another name for the same parameter. Next.js refuses that, so use one name.",
                        other.url
                    )
                });
            }
        }
    }
}
