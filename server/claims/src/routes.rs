//! `dead-route`: a URL, or a method of one, that no route of any app serves.

use agentsmap_db::File;
use agentsmap_protocol::{Code, Method, Route, RouteKind};
use agentsmap_text::wording;

use crate::claim::{Claim, Form};
use crate::db::Db;
use crate::dead::{Dead, Evidence};
use crate::placeholders::has_placeholder;
use crate::sentence::{has_any, words};
use crate::servers;

const SYSTEM_FOLDERS: &str =
    "bin|dev|etc|home|mnt|opt|proc|root|srv|sys|tmp|users|usr|var|workspace";

pub(super) fn check<'a>(db: &dyn Db, document: File, claim: &'a Claim) -> Option<Dead<'a>> {
    let (method, url) = candidate(claim)?;
    let path = with_colons(url);
    if db.app_roots().is_empty()
        || servers::names_another(claim)
        || servers::is_of_another_package(db, document)
        || db.may_serve_unseen(&path)
    {
        return None;
    }
    let serving = db.routes_for(&path);
    if !serving.is_empty() {
        return dead_method(method?, url, &serving);
    }

    let known: Vec<&str> = db.routes().into_iter().map(|route| route.url.as_str()).collect();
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
        || ((first == "/api" || is_called_one) && db.is_in_app(document));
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

/// Whether `url` has more segments after `prefix`.
pub fn is_below(url: &str, prefix: &str) -> bool {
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
