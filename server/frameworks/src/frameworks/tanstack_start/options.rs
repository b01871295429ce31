//! What one route's file says of its `Route`.

use agentsmap_code::lookup::{Lookup, Meaning, Space, Value};
use agentsmap_code::usage::{self, Handler};
use agentsmap_code::{Entry, module};
use agentsmap_db::{Fact, File, Place};
use agentsmap_protocol::Method;
use agentsmap_syntax::ExprKind;

use super::middleware::{Stack, returned};
use crate::Db;

/// The exports with which versions before 1.132 made an endpoint.
const OLD_EXPORTS: [&str; 2] = ["ServerRoute", "APIRoute"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Options {
    pub place: Place,
    /// What `createFileRoute` is given.
    pub id: Option<String>,
    pub has_component: bool,
    /// It is an endpoint, even if its handlers are not known.
    pub has_handlers: bool,
    pub handlers: Vec<Handler>,
    /// It runs for the route and for those below it.
    pub middleware: Stack,
    /// Why its methods are not known.
    pub doubt: Option<&'static str>,
}

/// `None` if the file is no route, which the generator decides by its exports.
#[salsa::tracked]
pub(super) fn options(db: &dyn Db, file: File) -> Option<Options> {
    let lookup = Lookup::in_flows(db, file);
    let mut options = Options {
        place: Place::start(file),
        id: None,
        has_component: false,
        has_handlers: false,
        handlers: Vec::new(),
        middleware: Stack::default(),
        doubt: None,
    };
    if module(db, file).exports.iter().any(|it| OLD_EXPORTS.contains(&it.name.as_str())) {
        let doubt = Some("the endpoints of versions before 1.132 are not read");
        return Some(Options { has_handlers: true, doubt, ..options });
    }
    let given = match lookup.export(file, "Route", Space::Value) {
        Fact::Absent => return None,
        Fact::Unknown => None,
        Fact::Known((meaning, place)) => {
            options.place = place;
            arguments(&lookup, meaning)
        }
    };
    let object = match given {
        Some((id, object)) => {
            options.id = id;
            object.map_or(Fact::Absent, Fact::Known)
        }
        None => Fact::Unknown,
    };
    let at = |path: &[&str]| object.clone().and_then(|it| lookup.path(it, path));
    options.has_component = at(&["component"]).known().is_some();
    options.middleware = Stack::of(&lookup, at(&["server", "middleware"]));
    match at(&["server", "handlers"]) {
        Fact::Known(handlers) => add_handlers(&lookup, handlers, &mut options),
        Fact::Unknown => options.doubt = Some("the options of its route could not be read"),
        Fact::Absent => {}
    }
    Some(options)
}

/// The ID and the options in `createFileRoute(id)(options)`, or the options of a root route.
fn arguments<'db>(
    lookup: &Lookup<'db>,
    meaning: Meaning<'db>,
) -> Option<(Option<String>, Option<Value<'db>>)> {
    let Meaning::Value(value) = meaning else { return None };
    let ExprKind::Call(call) = &value.expr.kind else { return None };
    let (mut maker, mut id) = (lookup.unfold(value.part(&call.callee)), None);
    if let ExprKind::Call(inner) = &maker.expr.kind {
        id = inner.arguments.first().and_then(|it| lookup.string(value.part(it)).known());
        maker = value.part(&inner.callee);
    }
    // Some versions add the import of `createFileRoute` themselves.
    let is_of_router = match lookup.follow(maker) {
        Meaning::Package { specifier, .. } => specifier.starts_with("@tanstack/"),
        other => matches!(other, Meaning::Global(_)),
    };
    is_of_router.then(|| (id, call.arguments.first().map(|it| value.part(it))))
}

fn add_handlers<'db>(lookup: &Lookup<'db>, handlers: Value<'db>, options: &mut Options) {
    // A function here is given `createHandlers`, which returns its argument.
    let made = returned(lookup, handlers).map(|made| match &lookup.unfold(made).expr.kind {
        ExprKind::Call(call) if is_parameter(lookup, made.part(&call.callee)) => {
            call.arguments.first().map_or(made, |it| made.part(it))
        }
        _ => made,
    });
    let entries = lookup.entries(made.unwrap_or(handlers));
    options.has_handlers = true;
    options.doubt = entries.is_partial.then_some("not all of its `handlers` could be read");
    for entry in &entries.known {
        let method = Method::named(entry.name);
        if method.is_some() || entry.name == "ANY" {
            let mut handler = Handler { method, ..handler(lookup, entry) };
            // What is spread in may replace it.
            if entries.is_partial {
                handler.usage.maybe.append(&mut handler.usage.wrappers);
                handler.usage.is_doubted = true;
            }
            options.handlers.push(handler);
        }
    }
}

fn is_parameter(lookup: &Lookup<'_>, value: Value<'_>) -> bool {
    let flow = agentsmap_code::flow(lookup.db, value.file);
    matches!(value.expr.kind, ExprKind::Local(id)
        if matches!(flow[id].origin, agentsmap_syntax::Origin::Parameter { .. }))
}

/// A method has a function, or `{ middleware, handler }`.
fn handler<'db>(lookup: &Lookup<'db>, entry: &Entry<'db>) -> Handler {
    let Fact::Known(function) = lookup.property(entry.value, "handler") else {
        return usage::of_value(lookup, entry.name, entry.value, entry.place());
    };
    let mut handler = usage::of_value(lookup, entry.name, function, entry.place());
    Stack::of(lookup, lookup.property(entry.value, "middleware")).wrap(&mut handler.usage);
    handler
}
