//! Which route serves a request, in Astro's order.

use std::cmp::Ordering;

use agentsmap_protocol::{Route, RouteKind};

use super::config::Config;
use crate::routing::{self, RouteMatch};

pub(super) fn find<'db>(routes: &'db [Route], config: &Config, path: &str) -> Vec<RouteMatch<'db>> {
    let mut matching: Vec<RouteMatch<'db>> = Vec::new();
    for found in routes.chunks(1).flat_map(|route| routing::most_specific(route, path)) {
        // Astro's order is not total, which `sort_by` may refuse.
        let at = matching.iter().position(|other| precedence(found.route, other.route).is_lt());
        matching.insert(at.unwrap_or(matching.len()), found);
    }
    // A prerendered route takes only what its `getStaticPaths` lists, and leaves the rest to the next.
    let takes_all =
        |it: &RouteMatch<'_>| config.is_server == Some(true) || !it.route.url.contains([':', '*']);
    matching.truncate(matching.iter().position(takes_all).map_or(usize::MAX, |at| at + 1));
    matching
}

fn precedence(a: &Route, b: &Route) -> Ordering {
    let (left, right) = (ranks(&a.url), ranks(&b.url));
    let shared = left.len().min(right.len());
    let ends_in_rest = |ranks: &[[bool; 3]]| ranks.last().is_some_and(|rank| rank[2]);
    // The longer route comes first, unless it adds only a rest parameter.
    let yields = |long: &[[bool; 3]], short: &[[bool; 3]]| {
        long.len() == short.len() + 1 && ends_in_rest(long) && !ends_in_rest(short)
    };
    (left[..shared].cmp(&right[..shared]))
        .then(yields(&left, &right).cmp(&yields(&right, &left)))
        .then(right.len().cmp(&left.len()))
        .then((a.kind == RouteKind::Page).cmp(&(b.kind == RouteKind::Page)))
        .then(a.file.cmp(&b.file))
}

/// For each segment: whether it has a parameter, is nothing but one, and has a rest.
fn ranks(url: &str) -> Vec<[bool; 3]> {
    let is_name = |name: &str| name.chars().all(|it| it.is_alphanumeric() || "_$".contains(it));
    let rank = |segment: &str| {
        let is_whole = segment == "*?" || segment.strip_prefix(':').is_some_and(is_name);
        [segment.contains([':', '*']), is_whole, segment.contains('*')]
    };
    url.split('/').filter(|segment| !segment.is_empty()).map(rank).collect()
}
