//! What answers a rule: a function, a `View`, a `MethodView` or a `Resource`.

use agentsmap_protocol::Method;
use agentsmap_python::machine::{Arguments, Call, Object, Text, Value};
use agentsmap_python::syntax::{Statement, each_statement};

use crate::python::servers::{Guard, Route, Routers, use_of};

/// `listed` is the rule's own option `methods`, which may be given and not known.
pub(super) fn routes<'db>(
    routers: &mut Routers<'db>,
    view: Value,
    path: &Text,
    listed: Option<Option<Vec<Method>>>,
    call: &Call<'db>,
) -> Vec<Route> {
    let endpoint = routers.endpoint(view, call);
    let made =
        routers.machine.call_of(endpoint.core).and_then(|it| routers.machine.member(it.callee));
    let class = made.filter(|it| &*it.1 == "as_view").map_or(endpoint.core, |it| it.0);
    let mut bare = routers.route(path.clone(), &endpoint, call);
    if routers.machine.class(class).is_none() {
        let own = routers.machine.assigned(view, "methods").map(|it| routers.methods(it));
        bare.methods =
            listed.or(own).unwrap_or_else(|| endpoint.function.map(|_| vec![Method::Get]));
        return vec![bare];
    }
    let mut member = |name: &str| routers.machine.inherited(class, name).map(|it| it.1);
    let (own, of_class, of_methods) =
        (member("methods"), member("decorators"), member("method_decorators"));
    let dispatcher = member("dispatch_request");
    let handlers = Method::STANDARD.map(|it| (it, member(&it.as_str().to_lowercase())));
    let allowed = listed.or_else(|| own.map(|it| routers.methods(it)));

    let machine = &routers.machine;
    let installed = machine.lineage(class).into_iter().filter(|it| machine.class(*it).is_none());
    let bases: Vec<_> =
        installed.map(|it| machine.path(it).and_then(|it| it.rsplit('.').next())).collect();
    let is_resource = bases.contains(&Some("Resource"));
    let is_by_method = is_resource || bases.contains(&Some("MethodView"));
    let is_known = bases.iter().all(|it| {
        matches!(it, Some("Resource" | "MethodView" | "View" | "ABC" | "Generic" | "object"))
    });
    let (class_guards, is_whole) = decorators(routers, of_class, call);
    let mut is_doubted = !is_known || !is_whole;
    let mut guards = [endpoint.decorators, class_guards].concat();
    // A decorator of the class itself wraps no request.
    if class == endpoint.core {
        is_doubted |= guards.drain(..bare.guards.len()).next().is_some();
    }
    if !is_known {
        routers.table.doubt(call.file, "a view has a base that was not read".to_owned());
    }
    let targets = match dispatcher {
        Some(dispatcher) if !is_by_method => {
            vec![(allowed.unwrap_or(Some(vec![Method::Get])), "", dispatcher)]
        }
        _ => {
            if let Some(dispatcher) = dispatcher.map(|it| routers.endpoint(it, call)) {
                let body = dispatcher.function.map_or(&[][..], |it| &it.syntax.body[..]);
                each_statement(body, &mut |it| {
                    is_doubted |= matches!(it, Statement::If { .. } | Statement::Raise(_))
                });
                guards.extend(dispatcher.decorators);
            }
            is_doubted |= allowed == Some(None);
            let is_allowed =
                |method: &Method| allowed.iter().flatten().all(|it| it.contains(method));
            let defined = handlers.into_iter().filter(|it| is_allowed(&it.0));
            defined
                .filter_map(|(method, handler)| {
                    Some((Some(vec![method]), method.as_str(), handler?))
                })
                .collect()
        }
    };
    let route = |(methods, name, handler): (_, &str, Value)| {
        let mut route = routers.route(path.clone(), &routers.endpoint(handler, call), call);
        let list =
            of_methods.filter(|_| is_resource).and_then(|it| match routers.machine.object(it) {
                Object::Dict(_) => {
                    routers.machine.entry(it, &name.to_lowercase()).map(|it| it.value)
                }
                _ => Some(it),
            });
        let (around, is_whole) = decorators(routers, list, call);
        route.guards.splice(..0, guards.iter().cloned().chain(around));
        route.usage.is_doubted |= is_doubted || !is_whole;
        Route { methods, ..route }
    };
    targets.into_iter().map(route).collect()
}

/// The decorators of a list, outermost first, and whether they are all.
pub(super) fn decorators<'db>(
    routers: &mut Routers<'db>,
    list: Option<Value>,
    call: &Call<'db>,
) -> (Vec<Guard>, bool) {
    let (items, mut is_whole) = routers.list(list);
    let (machine, mut guards) = (&mut routers.machine, Vec::new());
    for item in items.into_iter().rev() {
        let all = machine.alternatives(item.value);
        is_whole &= !all.contains(&Value::UNKNOWN);
        for &value in all.iter().filter(|it| **it != Value::UNKNOWN) {
            // A decorator that gives back the view that it gets does not run for a request.
            let view = machine.make(Object::Instance(Value::UNKNOWN));
            let result = machine.call(value, Arguments::of(&[view]), call.file, call.at);
            let results = machine.alternatives(result);
            let may_skip = results.contains(&view) || results.contains(&Value::UNKNOWN);
            if result != view {
                let used = use_of(routers.db, machine, value, None);
                guards.push(Guard::new(
                    used,
                    call,
                    item.is_conditional || all.len() > 1 || may_skip,
                ));
            }
        }
    }
    (guards, is_whole)
}
