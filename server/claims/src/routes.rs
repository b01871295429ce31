//! `dead-route`: a URL, or a method of one, that no route of any app serves.

use agentsmap_db::{File, project};
use agentsmap_frameworks::Db;
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_protocol::{Code, Method, Route, RouteKind};
use agentsmap_text::wording;

use crate::claim::{Claim, Form};
use crate::dead::{Dead, Evidence};
use crate::placeholders::has_placeholder;
use crate::sentence::{has_any, words};
use crate::servers;

const SYSTEM_FOLDERS: &str =
    "bin|dev|etc|home|mnt|opt|proc|root|srv|sys|tmp|users|usr|var|workspace";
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

pub(super) fn check<'a>(db: &dyn Db, document: File, claim: &'a Claim) -> Option<Dead<'a>> {
    let (method, url) = candidate(claim)?;
    let (apps, path) = (apps::all(db), with_colons(url));
    if apps.is_empty()
        || servers::names_another(claim)
        || servers::is_of_another_package(db, document)
        || apps.iter().any(|app| may_serve_unseen(db, *app, &path))
    {
        return None;
    }
    let matches = apps.iter().flat_map(|app| apps::find_route(db, *app, &path));
    let serving: Vec<&Route> = matches.map(|found| found.route).collect();
    if !serving.is_empty() {
        return dead_method(method?, url, &serving);
    }

    let routes = apps.iter().flat_map(|app| &apps::facts(db, *app).routes);
    let known: Vec<&str> = routes.map(|route| route.url.as_str()).collect();
    let is_part =
        |known: &&str| known.ends_with(&path) || method.is_none() && is_below(known, &path);
    let first = &path[..path[1..].find('/').map_or(path.len(), |at| at + 1)];
    let nearest = nearest(&path, &known);
    let sentence = words(&claim.sentence.whole());
    // `/review` may as well be a slash command, and `/data/cache` a folder.
    let is_called_one = has_any(&sentence, "page|pages|route|routes|visit")
        && !has_any(&sentence, "command|commands|directory|folder|prefix|prefixed|skill")
        && !has_any(&words(first), SYSTEM_FOLDERS);
    // In a document above the apps, a URL counts only if it resembles one of their routes.
    let is_url = known.iter().any(|known| *known == first || is_below(known, first))
        || (method.is_some() && nearest.is_some())
        || ((first == "/api" || is_called_one) && apps::owner(db, document).is_some());
    (is_url && !known.iter().any(is_part) && !servers::another_may_answer(db, url)).then(|| Dead {
        code: Code::DeadRoute,
        name: url,
        message: format!("No route serves `{url}`."),
        nearest,
        evidence: Evidence::Absence,
    })
}

/// The method, if there is one, and the path without its query.
fn candidate(claim: &Claim) -> Option<(Option<&str>, &str)> {
    let (method, url) = match claim.text.split_whitespace().collect::<Vec<_>>()[..] {
        [url] => (None, url),
        [method, url] if Method::named(method).is_some() => (Some(method), url),
        _ => return None,
    };
    let url = url.split(['?', '#']).next()?.trim_end_matches('/');
    let is_plain = url.strip_prefix('/')?.starts_with(char::is_alphabetic)
        && url.chars().all(|letter| letter.is_alphanumeric() || "/-_:[]{}<>".contains(letter));
    let fixed = with_colons(url);
    // As in `/api/{kind}-models`, which stands for several fixed routes.
    let is_template =
        url.split('/').any(|it| it.starts_with(['{', '<']) != it.ends_with(['}', '>']));
    let is_vague =
        is_template || fixed.split('/').any(|it| !it.starts_with(':') && has_placeholder(it));
    (claim.form == Form::Code && is_plain && !is_vague).then_some((method, url))
}

/// Rewrites the parameters `[id]`, `{id}` and `<id>` as `:id`.
fn with_colons(url: &str) -> String {
    url.replace(['[', '{', '<'], ":").replace([']', '}', '>'], "")
}

fn is_below(url: &str, prefix: &str) -> bool {
    url.strip_prefix(prefix).is_some_and(|rest| rest.starts_with('/'))
}

fn dead_method<'a>(written: &'a str, url: &str, routes: &[&Route]) -> Option<Dead<'a>> {
    let served: Vec<Method> =
        routes.iter().map(|route| route.methods.clone()).collect::<Option<Vec<_>>>()?.concat();
    let method = Method::named(written)?;
    // Frameworks answer these on their own, and a page may take its forms.
    let is_implied = matches!(method, Method::Head | Method::Options)
        || routes.iter().any(|route| route.kind == RouteKind::Page);
    (!is_implied && !served.contains(&method)).then(|| {
        let alike = match method {
            Method::Put => Some(Method::Patch),
            Method::Patch => Some(Method::Put),
            _ => None,
        };
        let nearest = alike.filter(|alike| served.contains(alike));
        Dead {
            code: Code::DeadRoute,
            name: written,
            message: format!("`{url}` does not answer {method}."),
            nearest: nearest
                .or(served.first().copied().filter(|_| served.len() == 1))
                .map(|method| method.to_string()),
            evidence: Evidence::Absence,
        }
    })
}

/// Suggests a route that differs by a typo, else the only route with the same ending. A prefix that
/// all routes share, such as `/api`, does not count as similar.
fn nearest(path: &str, known: &[&str]) -> Option<String> {
    fn own(url: &str) -> &str {
        url.strip_prefix("/api/").unwrap_or(url).trim_start_matches('/')
    }
    let slip = wording::nearest(own(path), known.iter().map(|url| own(url)));
    let found = slip.and_then(|slip| known.iter().find(|url| own(url) == slip)).or_else(|| {
        let last = &path[path.rfind('/')?..];
        let mut moved = known.iter().filter(|url| url.ends_with(last) && !last.contains(':'));
        moved.next().filter(|_| moved.next().is_none())
    });
    found.map(|url| (*url).to_owned())
}

/// Whether the app may serve `path` by a static file, a rewrite, or a route that only running its
/// modules shows.
fn may_serve_unseen(db: &dyn Db, app: AppId, path: &str) -> bool {
    let (facts, root) = (apps::facts(db, app), app.root.path(db));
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
    if app.framework().is_traced() {
        return is_file
            || is_handed_over
            || is_unplaced
            || app.framework().may_serve_more(db, app.root);
    }
    // The whole path may be a base path that is not known.
    let has_any_base = facts.routes.iter().any(|it| it.url == Route::UNKNOWN_PART);
    is_file
        || is_partial
        || has_any_base
        || apps::layout(db, app).is_blocked
        || prefixes.any(is_mentioned)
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
