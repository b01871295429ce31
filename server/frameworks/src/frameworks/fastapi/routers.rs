//! The calls on `FastAPI` and `APIRouter`.

use agentsmap_protocol::Method;
use agentsmap_python::machine::{Arguments, Call, Text, Value};
use agentsmap_python::syntax::{Statement, each_statement};

use super::dependencies::Dependencies;
use crate::python::servers::{Child, Entry, Guard, Kind, Routers, Step, Trust, use_of};

/// The methods that add no route and no guard.
const HARMLESS: &[&str] = &[
    "add_event_handler",
    "add_exception_handler",
    "exception_handler",
    "on_event",
    "openapi",
    "setup",
    "url_path_for",
];
/// The options that hold the URLs of an app's own documentation, with their defaults.
const DOCUMENTATION: [(&str, &str); 3] =
    [("openapi_url", "/openapi.json"), ("docs_url", "/docs"), ("redoc_url", "/redoc")];

pub(super) fn make<'db>(
    routers: &mut Routers<'db>,
    class: &str,
    value: Value,
    options: &Arguments<'db>,
    call: &Call<'db>,
) -> bool {
    let (kind, name) = match class.strip_prefix("fastapi.").and_then(|it| it.rsplit('.').next()) {
        Some(name @ "FastAPI") => (Kind::App, name),
        Some(name @ "APIRouter") => (Kind::Group, name),
        _ => return false,
    };
    let index = routers.add(value, kind, name, call);
    let dependencies = Dependencies::of_list(routers, options.named("dependencies"), call);
    routers.all[index].guards = dependencies.guards;
    if !dependencies.is_whole {
        routers.distrust(
            index,
            Trust::Doubted,
            call.file,
            "a router's dependencies are not all known".to_owned(),
        );
    }
    if routers.machine.truth(options.named("routes").unwrap_or(Value::NONE)) != Some(false) {
        routers.table.doubt(call.file, "the option `routes` is not understood".to_owned());
    }
    if kind == Kind::Group {
        routers.all[index].prefix = routers.path(options.named("prefix"));
        options
            .named("route_class")
            .into_iter()
            .for_each(|it| route_class(routers, index, it, call));
        return true;
    }
    for (option, default) in DOCUMENTATION {
        let path = options.named(option).map_or(Text::plain(default), |it| routers.path(Some(it)));
        let path = if path.is_whole() { path } else { Text::plain(default) };
        routers.all[index].entries.extend((!path.text.is_empty()).then_some(Entry::Unlisted(path)));
    }
    let (middleware, is_whole) = routers.list(options.named("middleware"));
    // The first of the list is the outermost, as the last to be added is.
    for item in middleware.into_iter().rev() {
        let class = routers.machine.call_of(item.value).and_then(|it| it.arguments.get(0, "cls"));
        let used = use_of(routers.db, &routers.machine, class.unwrap_or(Value::UNKNOWN), None);
        routers.all[index].middleware.push(Guard::new(used, call, item.is_conditional));
    }
    if !is_whole {
        routers.distrust(
            index,
            Trust::Doubted,
            call.file,
            "the app's middleware is not all known".to_owned(),
        );
    }
    true
}

/// A class of routes stands between a request and the handler.
fn route_class<'db>(routers: &mut Routers<'db>, router: usize, class: Value, call: &Call<'db>) {
    let machine = &mut routers.machine;
    routers.all[router].is_constrained = machine.inherited(class, "matches").is_some();
    let mut may_refuse = false;
    for ancestor in machine.lineage(class) {
        let is_plain =
            machine.class(ancestor).is_some() || machine.is(ancestor, "fastapi", "APIRoute");
        let handler =
            machine.own_member(ancestor, "get_route_handler").and_then(|it| machine.function(it));
        let body = handler.map_or(&[][..], |it| &it.syntax.body[..]);
        each_statement(body, &mut |it| may_refuse |= matches!(it, Statement::Raise(Some(_))));
        may_refuse |= !is_plain;
    }
    if may_refuse {
        let used = use_of(routers.db, &routers.machine, class, None);
        routers.all[router].guards.push(Guard::new(used, call, true));
    }
}

pub(super) fn read<'db>(routers: &mut Routers<'db>, step: &Step<'db>) -> bool {
    let (call, arguments) = (&*step.call, &step.call.arguments);
    match (&*step.name, step.target) {
        ("include_router", None) => include(routers, step),
        ("mount", None) => mount(routers, step),
        ("host", None) => {
            for (inner, _) in routers.mounted(arguments.get(1, "app"), call) {
                routers.all[inner].is_mounted = true;
            }
            routers
                .table
                .doubt(call.file, "the routes of another host name are not listed".to_owned());
        }
        // Its files answer only where no route does.
        ("frontend", None) => {
            let path = prefixed(routers, step.router, arguments.get(0, "path"));
            let below = path.with(format!("{}/{{rest:path}}", path.text.trim_end_matches('/')));
            routers.all[step.router].entries.push(Entry::Unlisted(below));
        }
        ("add_api_route" | "add_route", None) => {
            add_route(routers, step, arguments.get(1, "endpoint").or(arguments.named("route")));
        }
        (
            "websocket" | "websocket_route" | "add_api_websocket_route" | "add_websocket_route",
            _,
        ) => {
            let path = prefixed(routers, step.router, arguments.get(0, "path"));
            routers.all[step.router].entries.push(Entry::Unlisted(path));
        }
        ("add_middleware", None) | ("middleware", Some(_)) => {
            let class = arguments.find(0, "middleware_class").filter(|_| step.target.is_none());
            let given = arguments.find(usize::MAX, "dispatch").or(class);
            let value = step.target.or(given.map(|it| it.value)).unwrap_or(Value::UNKNOWN);
            let written = given.and_then(|it| Some((call.file, it.written?)));
            let all = routers.machine.alternatives(value);
            for &value in &all {
                let used = use_of(routers.db, &routers.machine, value, written);
                routers.all[step.router].middleware.push(Guard::new(used, call, all.len() > 1));
            }
        }
        ("middleware", None) => {}
        (name, target)
            if verb(name).is_some() || ["api_route", "route", "trace"].contains(&name) =>
        {
            target.into_iter().for_each(|it| add_route(routers, step, Some(it)));
        }
        (name, _) => return HARMLESS.contains(&name),
    }
    true
}

fn verb(name: &str) -> Option<Method> {
    Method::named(&name.to_uppercase())
}

fn prefixed(routers: &Routers<'_>, router: usize, path: Option<Value>) -> Text {
    let mut whole = routers.all[router].prefix.clone();
    whole.push(&routers.path(path));
    whole
}

fn add_route<'db>(routers: &mut Routers<'db>, step: &Step<'db>, handler: Option<Value>) {
    let (call, arguments) = (&*step.call, &step.call.arguments);
    let endpoint = routers.endpoint(handler.unwrap_or(Value::UNKNOWN), call);
    let mut route =
        routers.route(prefixed(routers, step.router, arguments.get(0, "path")), &endpoint, call);
    // These are Starlette's, and know of neither dependencies nor a router's own prefix.
    let is_bare = matches!(&*step.name, "route" | "add_route");
    let position = if is_bare { 1 + usize::from(step.target.is_none()) } else { usize::MAX };
    route.methods = match (verb(&step.name), arguments.get(position, "methods")) {
        (Some(method), _) => Some(vec![method]),
        _ if &*step.name == "trace" => Some(Vec::new()),
        (_, None | Some(Value::NONE)) => endpoint.function.as_ref().map(|_| vec![Method::Get]),
        (_, Some(methods)) => routers.methods(methods),
    };
    if is_bare {
        route.path = routers.path(arguments.get(0, "path"));
        route.skips_router_guards = true;
        // How `include_router` treats such a route depends on the version.
        route.usage.is_doubted |= routers.all[step.router].kind == Kind::Group;
        return routers.all[step.router].entries.push(Entry::Route(Box::new(route)));
    }
    let listed = Dependencies::of_list(routers, arguments.named("dependencies"), call);
    let own = Dependencies::of_endpoint(routers, &endpoint, call);
    route.usage.is_doubted |= !listed.is_whole || !own.is_whole;
    // Dependencies are solved before the decorated function is called.
    route.guards.splice(..0, listed.guards.into_iter().chain(own.guards));
    routers.all[step.router].entries.push(Entry::Route(Box::new(route)));
}

fn include<'db>(routers: &mut Routers<'db>, step: &Step<'db>) {
    let (call, arguments) = (&*step.call, &step.call.arguments);
    let prefix = prefixed(routers, step.router, arguments.named("prefix"));
    let dependencies = Dependencies::of_list(routers, arguments.named("dependencies"), call);
    if !dependencies.is_whole {
        routers.table.note(call.file, "a router's dependencies are not all known".to_owned());
    }
    let given = arguments.get(0, "router").map(|it| match routers.machine.member(it) {
        Some((app, name)) if &*name == "router" && routers.by_value.contains_key(&app) => app,
        _ => it,
    });
    for (router, is_conditional) in routers.mounted(given, call) {
        let child = Child {
            guards: dependencies.guards.clone(),
            is_conditional,
            trust: if dependencies.is_whole { Trust::Sure } else { Trust::Doubted },
            sure_entries: routers.all[router].entries.len(),
            ..Child::new(router, prefix.clone(), call)
        };
        routers.attach(step.router, child);
    }
}

fn mount<'db>(routers: &mut Routers<'db>, step: &Step<'db>) {
    let (call, arguments) = (&*step.call, &step.call.arguments);

    let prefix = routers.path(arguments.get(0, "path"));
    let prefix = prefix.with(prefix.text.trim_end_matches('/'));
    let app = arguments.get(1, "app");
    let lineage = routers.machine.lineage(app.unwrap_or(Value::UNKNOWN));
    if lineage
        .iter()
        .any(|it| routers.machine.path(*it).is_some_and(|it| it.ends_with(".StaticFiles")))
    {
        return routers.all[step.router].entries.push(Entry::Handover(prefix));
    }
    // Whether `include_router` takes a router's mounts along depends on the version.
    let trust = if routers.all[step.router].kind == Kind::App { Trust::Sure } else { Trust::Void };
    for (router, is_conditional) in routers.mounted(app, call) {
        let child = Child {
            is_conditional,
            trust,
            is_separate: true,
            ..Child::new(router, prefix.clone(), call)
        };
        routers.attach(step.router, child);
    }
}
