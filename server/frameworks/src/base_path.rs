//! A base path that an app's config computes, which is `<unknown>` in its URLs.

use agentsmap_db::File;
use agentsmap_protocol::Route;

use crate::prose::{code, prose};
use crate::routing::{self, RouteMatch};
use crate::{Db, Framework, Prose};

/// Asks the framework's router. A base path that is not known may be any start of `path`, so the
/// shortest one that leaves a route is taken.
pub(crate) fn find_route<'db>(
    db: &'db dyn Db,
    framework: &dyn Framework,
    root: File,
    path: &str,
) -> Vec<RouteMatch<'db>> {
    let routes = &framework.model(db, root).facts.routes;
    let ask = |path: &str| match framework.parts().matcher {
        Some(matcher) => matcher.find_route(db, root, path),
        None => routing::most_specific(routes, path),
    };
    if framework.is_traced() || !routes.iter().any(|it| it.url.starts_with(Route::UNKNOWN_PART)) {
        return ask(path);
    }
    let rests = path.match_indices('/').map(|(at, _)| &path[at..]);
    let mut answers = rests.map(|rest| ask(&format!("{}{rest}", Route::UNKNOWN_PART)));
    answers.find(|it| !it.is_empty()).unwrap_or_default()
}

/// The sentence that explains a base path which the `option` in `file` computes.
pub(crate) fn remark(option: &str, file: &Prose) -> Prose {
    let unknown = Route::UNKNOWN_PART;
    prose![
        code!("{unknown}"),
        " stands for ",
        code!("{option}"),
        ", which could not be determined: see ",
        file,
        "."
    ]
}
