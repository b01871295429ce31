//! Patties hands its routes to `Bun.serve`, so the precedence is Bun's: text before a parameter
//! before `*`, from the left, and a route without the request's method is passed over.

use std::cmp::Reverse;

use agentsmap_protocol::{App, Method, Route, RouteKind};

use super::config::Config;
use crate::routing::{Hole, Pattern, Piece, RouteMatch};

pub(super) fn find<'db>(app: &'db App, config: &Config, path: &str) -> Vec<RouteMatch<'db>> {
    let matching = app.routes.iter().filter_map(|route| {
        let pattern = pattern(&route.url)?;
        let params = pattern.capture(path)?;
        Some((pattern.rank(), RouteMatch { route, methods: route.methods.clone(), params }))
    });
    let mut matching: Vec<_> = matching.collect();
    // Of two equal routes, the later wins. Bun's table is an object, so a URL keeps the position of
    // its first use.
    matching.sort_by_cached_key(|(rank, it)| {
        let same_url = app.routes.iter().filter(|route| route.url == it.route.url);
        let first_use = same_url.map(|route| turn(app, config, route)).min();
        (rank.clone(), Reverse((first_use, turn(app, config, it.route))))
    });
    let mut taken: Vec<Method> = Vec::new();
    matching.retain_mut(|(_, it)| {
        let Some(methods) = &mut it.methods else { return true };
        let had_none = methods.is_empty();
        methods.retain(|method| !taken.contains(method));
        taken.extend(methods.iter());
        had_none || !methods.is_empty()
    });
    matching.into_iter().map(|(_, it)| it).collect()
}

/// Only whole segments are special. `None` for a `*` in mid-path, which Bun never matches.
fn pattern(url: &str) -> Option<Pattern> {
    let mut segments = url.strip_prefix('/')?.split('/').peekable();
    let mut pieces = Vec::new();
    while let Some(segment) = segments.next() {
        if let Some(name) = segment.strip_prefix(':') {
            let name = Some(name.to_owned());
            pieces.push(Piece::Hole(Hole { name, takes_slash: true, ..Hole::default() }));
        } else if !segment.starts_with('*') {
            pieces.push(Piece::Text(format!("/{segment}")));
        } else if segments.peek().is_none() {
            pieces.push(Piece::Text("/".to_owned()));
            pieces.push(Piece::Hole(Hole { is_rest: true, is_optional: true, ..Hole::default() }));
        } else {
            return None;
        }
    }
    Some(Pattern(pieces))
}

/// When Patties adds a route to the table: files, then plugins, then triggers.
fn turn(app: &App, config: &Config, route: &Route) -> (u8, String, Option<usize>) {
    match route.kind {
        RouteKind::Plugin => {
            let mut all = config.plugins.iter().flat_map(|plugin| {
                plugin.routes.iter().map(move |it| (Some(plugin.label()), it.url.as_ref()))
            });
            let is_it = |(owner, url)| owner == route.owner && url == Some(&route.url);
            (1, String::new(), all.position(is_it))
        }
        RouteKind::Agent => {
            let agents = app.agents.iter().filter(|agent| agent.file == route.file);
            let mut triggers = agents.flat_map(|agent| agent.triggers.iter().flatten());
            let index = triggers.position(|it| it.split_whitespace().nth(1) == Some(&route.url));
            (2, route.file.to_string(), index)
        }
        // As `localeCompare` has it: `_`, digits, then letters, and lower case first in a tie.
        _ => {
            let cases = route.url.chars().map(|c| if c.is_uppercase() { '1' } else { '0' });
            let folded = route.url.to_lowercase().replace('_', " ");
            (0, format!("{folded}\0{}", cases.collect::<String>()), None)
        }
    }
}
