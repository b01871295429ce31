//! Which route serves a request. An adapter whose router differs from [`most_specific`] orders the
//! routes itself, and may still use [`Pattern`].

mod pattern;

use agentsmap_protocol::{Method, Route};
pub(crate) use pattern::decode;
pub use pattern::{Hole, Pattern, Piece};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RouteMatch<'db> {
    pub route: &'db Route,
    /// Those that reach it at this path. `None` if they could not be determined.
    pub methods: Option<Vec<Method>>,
    /// Names and decoded values.
    pub params: Vec<(String, String)>,
}

/// The usual file router: one URL takes the path, whatever the method, and a final `/` is ignored.
pub fn most_specific<'db>(routes: &'db [Route], path: &str) -> Vec<RouteMatch<'db>> {
    let readable = |segment: &str| decode(segment).replace('%', "%25").replace('/', "%2F");
    let path = path.trim_end_matches('/').split('/').map(readable).collect::<Vec<_>>().join("/");
    let matching = routes.iter().filter_map(|route| {
        let pattern = Pattern::parse(&route.url, route.file.as_str());
        let params = pattern.capture(&path)?;
        Some((pattern.rank(), RouteMatch { route, methods: route.methods.clone(), params }))
    });
    let mut matching: Vec<_> = matching.collect();
    matching.sort_by(|a, b| a.0.cmp(&b.0));
    let url = matching.first().map(|(_, best)| &best.route.url);
    matching.into_iter().map(|(_, it)| it).filter(|it| Some(&it.route.url) == url).collect()
}
