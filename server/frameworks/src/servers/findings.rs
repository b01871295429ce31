//! Routes that get no requests, of which these frameworks say nothing.

use agentsmap_db::{Finding, Notes, project};
use agentsmap_protocol::{Code, Route, Segment, Shape};
use rustc_hash::FxHashMap;

use super::description::Order;
use super::table::{Declared, Table};
use crate::Db;

pub(crate) fn report(db: &dyn Db, table: &Table, order: Order, notes: &mut Notes) {
    let is_ordered = order == Order::FirstAdded;
    let mut by_shape = FxHashMap::<Shape<'_>, Vec<&Declared>>::default();
    let mut with_holes = Patterns::default();
    let is_comparable = |it: &&Declared| {
        !it.url.contains(Route::UNKNOWN_PART) && !it.is_constrained && !it.handler.usage.is_doubted
    };
    for (position, later) in table.declared.iter().filter(is_comparable).enumerate() {
        let takes_it = |earlier: &&&Declared| {
            let has = |method| earlier.methods.iter().flatten().any(|it| it == method);
            earlier.server == later.server
                && later.methods.as_ref().is_some_and(|all| all.iter().all(has))
        };
        let twins = by_shape.entry(Shape(&later.url)).or_default();
        // In `:name.json`, what follows the name is part of the pattern.
        let is_same = |it: &&&Declared| it.url == later.url || covers(&it.url, &later.url);
        let twin = twins.iter().filter(is_same).find(takes_it).copied();
        let near = if is_ordered { with_holes.near(&later.url) } else { Vec::new() };
        let hider = near.iter().filter(takes_it).find(|it| covers(&it.url, &later.url));
        if let Some(earlier) = twin.or(hider.copied()) {
            let (method, url) = (later.handler.method.map_or("ALL", |it| it.as_str()), &later.url);
            let place = match earlier.file() == later.file() {
                true => "in this file".to_owned(),
                false => format!("in {}", project::relative(db, earlier.file())),
            };
            let (code, message) = match twin.filter(|it| it.url == later.url) {
                Some(_) => (
                    Code::DuplicateRoute,
                    format!(
                        "`{method} {url}` is already added {place}, so only one of the two can answer. Remove one."
                    ),
                ),
                None => (
                    Code::ShadowedRoute,
                    format!(
                        "`{}` is added earlier {place} and takes every request for `{method} {url}`. Add this route before it.",
                        earlier.url
                    ),
                ),
            };
            let finding = Finding::new(code, later.handler.place.clone(), message);
            notes.findings.push(finding.about(&format!("{method} {url}")));
        }
        if later.is_final && !later.is_conditional {
            twins.push(later);
            if later.url.contains([':', '*']) {
                with_holes.add(position, later);
            }
        }
    }
}

/// Routes in a tree of their segments, so that a URL is compared with few of them. The root is node 0.
#[derive(Default)]
struct Patterns<'a> {
    /// The node that a segment leads to from another. `None` stands for any parameter.
    children: FxHashMap<(usize, Option<&'a str>), usize>,
    /// The routes that end at a node, or whose `*` follows it, each with its position.
    routes: FxHashMap<usize, Vec<(usize, &'a Declared)>>,
}

impl<'a> Patterns<'a> {
    fn add(&mut self, position: usize, route: &'a Declared) {
        let mut node = 0;
        for segment in Segment::all_of(&route.url) {
            let key = match segment {
                Segment::Text(text) => Some(text),
                Segment::Parameter(_) => None,
                Segment::Rest { .. } => break,
            };
            let unused = self.children.len() + 1;
            node = *self.children.entry((node, key)).or_insert(unused);
        }
        self.routes.entry(node).or_default().push((position, route));
    }

    /// All that may cover `url`, in the order in which they were added.
    fn near(&self, url: &'a str) -> Vec<&'a Declared> {
        let (mut visited, mut level) = (vec![0], vec![0]);
        for segment in Segment::all_of(url) {
            let text = if let Segment::Text(text) = segment { Some(Some(text)) } else { None };
            let keys = level
                .iter()
                .flat_map(|&node| text.into_iter().chain([None]).map(move |key| (node, key)));
            level = keys.filter_map(|key| self.children.get(&key).copied()).collect();
            visited.extend(&level);
        }
        let mut found: Vec<_> =
            visited.iter().filter_map(|node| self.routes.get(node)).flatten().collect();
        found.sort_by_key(|(position, _)| *position);
        found.into_iter().map(|(_, route)| *route).collect()
    }
}

/// Whether every path that matches `narrow` matches `wide`.
fn covers(wide: &str, narrow: &str) -> bool {
    let (mut own, mut others) = (Segment::all_of(wide).peekable(), Segment::all_of(narrow));
    while let Some(segment) = own.next() {
        match (segment, others.next()) {
            (Segment::Rest { .. }, Some(other)) => {
                return own.peek().is_none() && other != Segment::Text("");
            }
            (Segment::Parameter(name), Some(Segment::Text(text)))
                if is_plain(name) && !text.is_empty() => {}
            (Segment::Parameter(name), Some(Segment::Parameter(other)))
                if is_plain(name) && !other.ends_with('?') => {}
            (segment @ Segment::Text(_), Some(other)) if segment == other => {}
            _ => return false,
        }
    }
    others.next().is_none()
}

fn is_plain(parameter: &str) -> bool {
    parameter.trim_end_matches('?').chars().all(|it| it.is_alphanumeric() || it == '_')
}
