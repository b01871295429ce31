//! Routes that get no requests, of which these frameworks say nothing.

use agentsmap_db::{Notes, project};
use agentsmap_protocol::{Code, Route, Segment, Shape};
use rustc_hash::FxHashMap;

use super::description::{Description, Order};
use super::table::{Declared, Table};
use crate::Db;

pub(super) fn report(db: &dyn Db, table: &Table, description: &Description, notes: &mut Notes) {
    let is_ordered = description.order == Order::FirstAdded;
    let mut by_shape = FxHashMap::<Shape<'_>, Vec<&Declared>>::default();
    let mut with_holes = Vec::<&Declared>::new();
    let is_comparable =
        |it: &&Declared| !it.url.contains(Route::UNKNOWN_PART) && !it.is_constrained;
    for later in table.declared.iter().filter(is_comparable) {
        let takes_it = |earlier: &&&Declared| {
            let has = |method| earlier.methods.iter().flatten().any(|it| it == method);
            earlier.server == later.server
                && later.methods.as_ref().is_some_and(|all| all.iter().all(has))
        };
        let twins = by_shape.entry(Shape(&later.url)).or_default();
        // In `:name.json`, what follows the name is part of the pattern.
        let is_same = |it: &&&Declared| it.url == later.url || covers(&it.url, &later.url);
        let twin = twins.iter().filter(is_same).find(takes_it).copied();
        let hider =
            with_holes.iter().filter(takes_it).find(|it| is_ordered && covers(&it.url, &later.url));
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
            notes.report(code, later.handler.place.clone(), message);
        }
        if later.is_final && !later.is_conditional {
            twins.push(later);
            with_holes.extend(later.url.contains([':', '*']).then_some(later));
        }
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
