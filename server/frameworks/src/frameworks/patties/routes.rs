//! Routes from files and from plugins.

use agentsmap_code as code;
use agentsmap_code::lookup::{Lookup, Meaning, Space};
use agentsmap_db::{Fact, File, Finding, Notes, Place, project};
use agentsmap_protocol::{Code, Method, Route, RouteKind, Section, Shape};
use agentsmap_syntax::ExprKind;
use rustc_hash::FxHashMap;

use super::config::{self, Config};
use super::files::{scan, stem_in_section};
use super::items::default_export;
use crate::Db;

#[derive(Debug, Clone, PartialEq, Eq)]
struct RouteFile {
    /// `None` if Patties refuses the file.
    route: Option<Route>,
    place: Place,
    findings: Vec<Finding>,
}

pub(super) fn from_files(db: &dyn Db, root: File, notes: &mut Notes) -> Vec<Route> {
    let mut found = Vec::new();
    for file in scan(db, root, Section::Routes) {
        let RouteFile { route, place, findings } = route_file(db, root, *file);
        notes.findings.extend_from_slice(findings);
        if let Some(route) = route {
            notes.define(Section::Routes, &route.url, place.clone());
            found.push((route, place));
        }
    }
    report_rivals(&found, notes);
    found.into_iter().map(|(route, _)| route.clone()).collect()
}

pub(super) fn from_plugins(
    db: &dyn Db,
    root: File,
    config: &Config,
    notes: &mut Notes,
) -> Vec<Route> {
    let mut routes = Vec::new();
    for (plugin, route) in config
        .plugins
        .iter()
        .flat_map(|plugin| plugin.routes.iter().map(move |route| (plugin, route)))
    {
        let Some(url) = route.url.clone() else { continue };
        let place = config::place_of(db, root, route.site.as_ref());
        let methods = route.methods.as_ref().map(|names| {
            Method::STANDARD
                .into_iter()
                .filter(|method| names.iter().any(|name| name == method.as_str()))
                .collect()
        });
        let file = project::relative(db, place.file).clone();
        notes.define(Section::Routes, &url, place);
        let route = Route::new(file, url, methods, RouteKind::Plugin);
        routes.push(Route { owner: Some(plugin.label()), ..route });
    }
    routes
}

#[salsa::tracked]
fn route_file(db: &dyn Db, root: File, file: File) -> RouteFile {
    let (stem, extension) = stem_in_section(db, root, Section::Routes, file);
    let kind = if stem.starts_with("api/") { RouteKind::Api } else { RouteKind::Page };
    let refusal = match (kind, extension.as_str()) {
        (RouteKind::Api, "tsx") => Some(
            "An API route must be `.ts`, so Patties would not start. Rename it, or move it out of `api/`.",
        ),
        (RouteKind::Page, "ts") => Some(
            "A route outside `api/` must be a `.tsx` page, so Patties would not start. Move it to `api/`, or start its name with `_`.",
        ),
        _ => None,
    };
    if let Some(message) = refusal {
        let finding = Finding::new(Code::BadRouteFile, Place::start(file), message.to_owned());
        return RouteFile { route: None, place: Place::start(file), findings: vec![finding] };
    }
    let lookup = Lookup::new(db, file);
    let mut findings = Vec::new();
    let (methods, place) = match kind {
        RouteKind::Api => api_methods(&lookup, file, &mut findings),
        _ => (Some(vec![Method::Get]), default_export(&lookup, file, "the page", &mut findings).1),
    };
    findings.extend(lookup.obstacles());
    let route = Route::new(project::relative(db, file).clone(), url(&stem), methods, kind);
    RouteFile { route: Some(route), place, findings }
}

fn url(stem: &str) -> String {
    let segment = |part: &str| match part.strip_prefix('[').and_then(|part| part.strip_suffix(']'))
    {
        Some(name) if name.is_empty() || name.contains(']') => part.to_owned(),
        Some(name) if name.starts_with("...") && name.len() > 3 => "*".to_owned(),
        Some(name) => format!(":{name}"),
        None => part.to_owned(),
    };
    format!(
        "/{}",
        stem.split('/').filter(|part| *part != "index").map(segment).collect::<Vec<_>>().join("/")
    )
}

/// Whether `file`, from the routes' folder, is what a reader would make of `url`.
pub(super) fn is_plain_file_for(url: &str, file: &str) -> bool {
    let mut segments = url.split('/');
    let stem = file.rsplit_once('.').unwrap_or_default().0;
    if url == "/" {
        return stem == "/index";
    }
    let is_written_as = |segment: &str, part: &str| match segment.strip_prefix(':') {
        Some(name) => part.strip_prefix('[').and_then(|part| part.strip_suffix(']')) == Some(name),
        None => segment == part,
    };
    stem.split('/').all(|part| segments.next().is_some_and(|segment| is_written_as(segment, part)))
        && segments.next().is_none()
}

fn api_methods(
    lookup: &Lookup<'_>,
    file: File,
    findings: &mut Vec<Finding>,
) -> (Option<Vec<Method>>, Place) {
    let (methods, place) = lookup.methods(file, &Method::STANDARD);
    let default = lookup.export(file, "default", Space::Value);
    if let Fact::Known((Meaning::Value(value), at)) = default
        && matches!(value.expr.kind, ExprKind::Function(_) | ExprKind::Class(_))
    {
        let message = "An API route must not default-export a function, or the server crashes at start. Export it as `GET`, `POST` or another method.";
        findings.push(Finding::new(Code::NoHandler, at, message.to_owned()));
    } else if methods.as_ref().is_some_and(Vec::is_empty) {
        let exports = &code::module(lookup.db, file).exports;
        let miscased = exports.iter().find_map(|export| {
            Some((export, Method::named(&export.name.to_uppercase())?))
                .filter(|(export, method)| export.name != method.as_str())
        });
        let (at, fix) = match miscased {
            Some((export, method)) => {
                (Place::syntax(file, export.at), format!("Rename `{}` to `{method}`.", export.name))
            }
            None => (
                Place::start(file),
                "Export `GET`, `POST` or another method, or start the file's name with `_`."
                    .to_owned(),
            ),
        };
        findings.push(Finding::new(
            Code::NoHandler,
            at,
            format!("This API route has no handler, so the server would crash at start. {fix}"),
        ));
    }
    (methods, place)
}

/// Routes with one URL, or with URLs that differ only in their parameters' names.
fn report_rivals(routes: &[(&Route, &Place)], notes: &mut Notes) {
    let mut by_shape: FxHashMap<Shape<'_>, Vec<(&Route, &Place)>> = FxHashMap::default();
    for &(route, place) in routes {
        by_shape.entry(route.shape()).or_default().push((route, place));
    }
    for rivals in by_shape.values().filter(|rivals| rivals.len() > 1) {
        for (route, place) in rivals {
            let others =
                rivals.iter().map(|rival| rival.0).filter(|other| other.file != route.file);
            let Some(Route { file, url, .. }) = others.min_by_key(|other| other.url != route.url)
            else {
                continue;
            };
            let (code, message) = if *url == route.url {
                (
                    Code::RouteConflict,
                    format!(
                        "{file} also gives `{url}`, so Patties would not start. Remove or rename one."
                    ),
                )
            } else {
                (
                    Code::ShadowedRoute,
                    format!(
                        "{file} matches the same requests as `{url}`, so only one of the two is served. Merge them."
                    ),
                )
            };
            notes.report(code, (*place).clone(), message);
        }
    }
}
