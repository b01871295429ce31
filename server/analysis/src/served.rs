//! Tells the checks of hand-written text what the apps serve.

use agentsmap_claims::is_below;
use agentsmap_db::{File, project};
use agentsmap_frameworks::Db;
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_protocol::{Route, Section};
use agentsmap_text::Markers;

use crate::database::Database;

/// The starts of the names of files that can answer a URL without a route, as by a rewrite or a
/// redirect.
const GATEWAYS: &[&str] = &[
    "_redirects",
    "hooks.",
    "index.",
    "middleware.",
    "netlify.toml",
    "proxy.",
    "server.",
    "vercel.json",
    "wrangler.",
];

#[salsa::db]
impl crate::documents::Db for Database {}

#[salsa::db]
impl agentsmap_claims::Db for Database {
    fn markers(&self) -> Vec<Markers> {
        agentsmap_frameworks::all_markers().collect()
    }

    fn app_roots(&self) -> Vec<File> {
        apps::all(self).iter().map(|app| app.root).collect()
    }

    fn is_in_app(&self, file: File) -> bool {
        apps::owner(self, file).is_some()
    }

    fn is_traced(&self, folder: File) -> bool {
        apps::around(self, folder)
            .is_some_and(|app| app.root == folder && app.framework().is_traced())
    }

    fn routes(&self) -> Vec<&Route> {
        apps::all(self).iter().flat_map(|app| &apps::facts(self, *app).routes).collect()
    }

    fn routes_for(&self, path: &str) -> Vec<&Route> {
        let matches = apps::all(self).iter().flat_map(|app| apps::find_route(self, *app, path));
        matches.map(|found| found.route).collect()
    }

    fn may_serve_unseen(&self, path: &str) -> bool {
        apps::all(self).iter().any(|app| may_serve_unseen(self, *app, path))
    }
}

/// Whether the app may serve `path` by a static file, a rewrite, a route that was not followed, or
/// one that only running its modules shows.
fn may_serve_unseen(db: &dyn Db, app: AppId, path: &str) -> bool {
    let (facts, root) = (apps::facts(db, app), app.root.path(db));
    if facts.unfollowed_in(Section::Routes).next().is_some() {
        return true;
    }
    let fixed = path.split("/:").next().unwrap_or(path);
    let is_file = ["", "public", "static"].iter().any(|folder| {
        let file = File::at(db, &root.join(folder).join(&fixed[1..]));
        let entries = File::at(db, file.folder(db)).entries(db);
        entries.iter().any(|entry| entry.name.split('.').next() == Some(file.name(db)))
    });
    let texts = || gateways(db, app.root).iter().filter_map(|file| file.text(db));
    let is_partial = !apps::model(db, app).exact
        && (facts.agents.iter().any(|agent| agent.triggers.is_none())
            || texts().any(|text| text.contains("plugins")));
    // A guard on `/api` says nothing of what is below it, but a rewrite of `/api/:rest*` does.
    let is_mentioned = |prefix: &str| {
        let is_group = prefix != fixed && facts.routes.iter().any(|it| is_below(&it.url, prefix));
        let rests = texts().flat_map(|text| text.split(prefix).skip(1));
        rests.into_iter().any(|rest| {
            let ends = !rest.trim_start_matches('/').starts_with(char::is_alphanumeric);
            ["/:", "/*", "/(", "/["].iter().any(|hole| rest.starts_with(hole)) || ends && !is_group
        })
    };
    let mut prefixes = fixed.match_indices('/').skip(1).map(|(at, _)| &fixed[..at]).chain([fixed]);
    // Middleware on a path may answer it, and a route whose prefix is unknown may be this one.
    let is_handed_over = app.framework().is_traced()
        && facts.middleware.iter().flat_map(|it| it.matcher.iter().flatten()).any(|it| {
            path.starts_with(it.trim_end_matches(['*', '?', '/']))
                && !facts
                    .routes
                    .iter()
                    .any(|route| route.url.starts_with(it.trim_end_matches(['*', '?'])))
        });
    let is_unplaced = facts
        .routes
        .iter()
        .filter_map(|it| it.url.rsplit_once(Route::UNKNOWN_PART))
        .any(|(_, end)| path.ends_with(end) || end.contains(':'));
    if let Some(traced) = app.framework().parts().traced {
        return is_file
            || is_handed_over
            || is_unplaced
            || traced.may_serve_more(db, app.root)
            || traced.serves_unlisted(db, app.root, path);
    }
    is_file || is_partial || apps::layout(db, app).is_blocked || prefixes.any(is_mentioned)
}

/// The app's configs, middleware and server entry.
#[salsa::tracked]
fn gateways(db: &dyn Db, root: File) -> Vec<File> {
    let folders = ["app", "public", "src", "static"].map(|name| root.child(db, name));
    let found = folders.into_iter().chain([root]).flat_map(|folder| {
        let names = folder.entries(db).iter().map(|entry| entry.name.as_str());
        names
            .filter(|name| {
                name.contains(".config.") || GATEWAYS.iter().any(|it| name.starts_with(it))
            })
            .map(move |name| folder.child(db, name))
    });
    let links = apps::owner(db, root).into_iter().flat_map(|app| &apps::facts(db, app).middleware);
    let links = links.map(|link| File::behind(db, &project::root(db).join(link.file.as_str())));
    found.chain(links).collect()
}
