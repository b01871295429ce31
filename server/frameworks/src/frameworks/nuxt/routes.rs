//! Pages and endpoints as routes, below the base path.

use agentsmap_db::{Fact, File, Part, Place};
use agentsmap_protocol::{Method, Route, RouteKind, Section};

use super::config::Config;
use super::{doubts, pages, server};
use crate::Db;

#[salsa::tracked]
pub(super) fn routes(db: &dyn Db, root: File) -> Part<Route> {
    Part::of(|notes| {
        let mut routes = Vec::new();
        doubts::add(db, root, notes);
        if doubts::is_too_old(db, root) {
            return routes;
        }
        for endpoint in server::endpoints(db, root) {
            let (file, url) = (&endpoint.file, url(db, root, &endpoint.url));
            let handlers = server::handlers(db, file.real, endpoint.method());
            let tested: Option<Vec<Method>> = handlers.iter().map(|it| it.method).collect();
            let methods =
                endpoint.method().map(|it| vec![it]).or(tested.filter(|it| !it.is_empty()));
            let place = handlers.first().map_or(Place::start(file.real), |it| it.place.clone());
            notes.define(Section::Routes, &url, place);
            let route = Route::new(file.path.clone(), url, methods, RouteKind::Api);
            routes.push(Route { conditional: endpoint.build.is_some(), ..route });
        }
        // With this strategy of `@nuxtjs/i18n`, no page keeps the URL of its file.
        let strategy = Config::of(db, root).string("i18n.strategy").known();
        let locale = if strategy.as_deref() == Some("prefix") { "/:locale" } else { "" };
        let all = pages::pages(db, root);
        let urls: Vec<_> = all.iter().map(|it| pages::urls(db, all, it)).collect();
        for (page, own) in all.iter().zip(&urls) {
            if pages::meta(db, page.file.real).is_partial {
                let reason = "the paths in `definePageMeta` could not be read".to_owned();
                notes.doubt(Section::Routes, page.file.real, reason);
            }
            // An index answers at its parent's URL, and the parent is only its frame.
            let children = || all.iter().zip(&urls).filter(|(it, _)| it.is_below(page));
            for path in own.iter().filter(|path| !children().any(|it| it.1.contains(path))) {
                let url = url(db, root, &format!("{locale}{path}"));
                notes.define(Section::Routes, &url, Place::start(page.file.real));
                let methods = Some(vec![Method::Get]);
                routes.push(Route::new(page.file.path.clone(), url, methods, RouteKind::Page));
            }
        }
        routes.sort_by(|a, b| (&a.url, &a.methods, &a.file).cmp(&(&b.url, &b.methods, &b.file)));
        routes
    })
}

/// `path` below the base path.
pub(super) fn url(db: &dyn Db, root: File, path: &str) -> String {
    let url = format!("{}{path}", base(db, root));
    if url.is_empty() { "/".to_owned() } else { url }
}

/// It is empty, or `<unknown>`, or starts with `/` and does not end with one.
#[salsa::tracked]
pub(super) fn base(db: &dyn Db, root: File) -> String {
    match Config::of(db, root).string("app.baseURL") {
        Fact::Known(base) => {
            let parts = base.split('/').filter(|part| !matches!(*part, "" | "."));
            parts.flat_map(|part| ["/", part]).collect()
        }
        Fact::Absent => String::new(),
        Fact::Unknown => Route::UNKNOWN_PART.to_owned(),
    }
}
