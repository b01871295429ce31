//! From the listed entries to routes with their methods.

use agentsmap_code::dialect;
use agentsmap_code::lookup::{Lookup, Space};
use agentsmap_db::{Fact, File, Notes, Place, project};
use agentsmap_protocol::{Method, Route, RouteKind, Section};

use super::file_routes::Entry;
use crate::Db;
use crate::servers::urls;

#[derive(Debug, Clone, PartialEq, Eq)]
struct Exports {
    methods: Option<Vec<Method>>,
    is_page: bool,
    place: Place,
}

pub(super) fn routes(db: &dyn Db, entries: &[Entry], notes: &mut Notes) -> Vec<Route> {
    let mut routes = Vec::new();
    for entry in entries.iter().filter(|entry| !entry.is_layout) {
        let Exports { mut methods, is_page, place } = exports(db, entry.file).clone();
        // An index answers at its parent's URL, and leaves it only its action.
        let is_index =
            |it: &Entry| !it.is_layout && it.path == entry.path && it.parents.contains(&entry.file);
        if entries.iter().any(is_index) {
            methods.iter_mut().for_each(|it| it.retain(|method| *method != Method::Get));
        }
        if methods.as_ref().is_some_and(Vec::is_empty) {
            continue;
        }
        for url in urls(&entry.path.text, false).into_iter().flat_map(|(url, _)| spellings(&url)) {
            notes.define(Section::Routes, &url, place.clone());
            let kind = if is_page { RouteKind::Page } else { RouteKind::Api };
            let route =
                Route::new(project::relative(db, entry.file).clone(), url, methods.clone(), kind);
            routes.push(Route {
                conditional: entry.is_conditional,
                defaults: entry.path.defaults.clone(),
                ..route
            });
        }
    }
    routes.sort_by_cached_key(|it| (it.url.clone(), project::rank(db, &it.file)));
    routes
}

/// A final `*` can match nothing, and fixed text that is optional gives a URL with it and one without.
fn spellings(url: &str) -> Vec<String> {
    const MAX_URLS: usize = 16;
    let mut all = vec![String::new()];
    for segment in
        url.split('/').enumerate().filter(|(at, it)| *at > 0 || !it.is_empty()).map(|it| it.1)
    {
        let optional = segment
            .strip_suffix('?')
            .filter(|it| !it.starts_with([':', '*']) && all.len() < MAX_URLS);
        let segment = if segment == "*" { "*?" } else { optional.unwrap_or(segment) };
        let longer = all.iter().map(|it| {
            if it.is_empty() && segment == Route::UNKNOWN_PART && !url.starts_with('/') {
                segment.to_owned()
            } else {
                format!("{it}/{segment}")
            }
        });
        all = longer.chain(all.iter().filter(|_| optional.is_some()).cloned()).collect();
    }
    all.into_iter().map(|it| if it.is_empty() { "/".to_owned() } else { it }).collect()
}

#[salsa::tracked]
fn exports(db: &dyn Db, file: File) -> Exports {
    if dialect(file.name(db)).is_none() {
        return Exports {
            methods: Some(vec![Method::Get]),
            is_page: true,
            place: Place::start(file),
        };
    }
    let lookup = Lookup::new(db, file);
    let [page, loader, action] =
        ["default", "loader", "action"].map(|it| lookup.export(file, it, Space::Value));
    let is_sure = [&page, &loader, &action].iter().all(|it| !matches!(it, Fact::Unknown));
    let [page, loader, action] =
        [page, loader, action].map(|it| it.known().map(|(_, place)| place));
    let methods = [
        (page.is_some() || loader.is_some()).then_some(Method::Get),
        action.as_ref().map(|_| Method::Post),
    ];
    Exports {
        methods: is_sure.then(|| methods.into_iter().flatten().collect()),
        is_page: page.is_some(),
        place: loader.or(action).or(page).unwrap_or(Place::start(file)),
    }
}
