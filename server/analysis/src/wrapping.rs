//! What an item is wrapped in, in words.

use agentsmap_code::usage::{Usage, Use};
use agentsmap_protocol::{App, Method, Route, Section, UNKNOWN};

/// The clauses for the item at `index` in a section of `app`.
pub fn of_item(app: &App, section: Section, index: usize) -> Vec<String> {
    let one = match section {
        Section::Routes => return of_route(&app.routes[index]),
        Section::Actions => {
            let action = &app.actions[index];
            of_handler(&action.wrappers, &action.maybe, action.doubted)
        }
        Section::Procedures => of_handler(&app.procedures[index].wrappers, &[], false),
        _ => None,
    };
    one.into_iter().collect()
}

/// What a route's handlers are wrapped in. Methods that differ in that get a clause each.
pub(crate) fn of_route(route: &Route) -> Vec<String> {
    let mut groups: Vec<(Option<String>, Vec<Option<Method>>)> = Vec::new();
    for handler in &route.handlers {
        let words = of_handler(&handler.wrappers, &handler.maybe, handler.doubted);
        match groups.iter_mut().find(|it| it.0 == words) {
            Some((_, methods)) if methods.contains(&handler.method) => {}
            Some((_, methods)) => methods.push(handler.method),
            None => groups.push((words, vec![handler.method])),
        }
    }
    let has_all = |methods: &[Option<Method>]| {
        methods.contains(&None)
            || route.methods.iter().flatten().all(|it| methods.contains(&Some(*it)))
    };
    if let [(words, methods)] = &groups[..]
        && (words.is_none() || has_all(methods))
    {
        return words.iter().cloned().collect();
    }
    let clause = |(words, methods): (Option<String>, Vec<Option<Method>>)| {
        let names: Vec<_> =
            methods.iter().map(|it| it.map_or("any method", Method::as_str)).collect();
        format!("{}: {}", names.join(", "), words.as_deref().unwrap_or("no wrapper"))
    };
    groups.into_iter().map(clause).collect()
}

/// `None` if it surely has no wrapper.
pub(crate) fn of_usage(usage: &Usage) -> Option<String> {
    let wrappers: Vec<String> = usage.wrappers.iter().map(|it| it.name.clone()).collect();
    let mut maybe = Vec::new();
    for Use { name, .. } in &usage.maybe {
        if !wrappers.contains(name) && !maybe.contains(name) {
            maybe.push(name.clone());
        }
    }
    of_handler(&wrappers, &maybe, usage.is_doubted)
}

fn of_handler(wrappers: &[String], maybe: &[String], is_doubted: bool) -> Option<String> {
    let parts = [
        (!wrappers.is_empty()).then(|| format!("wrapped in {}", wrappers.join(", "))),
        (!maybe.is_empty()).then(|| format!("maybe {}", maybe.join(", "))),
        is_doubted.then(|| format!("not fully followed ({UNKNOWN})")),
    ];
    parts.into_iter().flatten().reduce(|all, part| format!("{all}, and {part}"))
}
