//! What an item is wrapped in, in words.

use agentsmap_protocol::{Method, Route, UNKNOWN};

/// What a route's handlers are wrapped in. Methods that differ in that get a clause each.
pub fn of_route(route: &Route) -> Vec<String> {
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
pub fn of_handler(wrappers: &[String], maybe: &[String], is_doubted: bool) -> Option<String> {
    let parts = [
        (!wrappers.is_empty()).then(|| format!("wrapped in {}", wrappers.join(", "))),
        (!maybe.is_empty()).then(|| format!("maybe {}", maybe.join(", "))),
        is_doubted.then(|| format!("not fully followed ({UNKNOWN})")),
    ];
    parts.into_iter().flatten().reduce(|all, part| format!("{all}, and {part}"))
}
