//! The calls on `Flask` and `Blueprint`, and on the `Api` and `Namespace` of its extensions.

use agentsmap_protocol::Method;
use agentsmap_python::machine::{Arguments, Call, Text, Value};

use super::views::{decorators, routes};
use crate::python::servers::{Child, Entry, Guard, Kind, Routers, Step, Trust, use_of};

/// The methods that add no route and no guard, less any `app_` or `add_` in front.
const HARMLESS: &[&str] = &[
    "after_app_request",
    "after_request",
    "before_first_request",
    "before_app_first_request",
    "clone",
    "context",
    "context_processor",
    "create_jinja_environment",
    "deprecated",
    "doc",
    "errorhandler",
    "expect",
    "header",
    "hide",
    "inherit",
    "make_response",
    "marshal_list_with",
    "marshal_with",
    "model",
    "open_instance_resource",
    "open_resource",
    "param",
    "parser",
    "produces",
    "register_error_handler",
    "representation",
    "response",
    "run",
    "schema_model",
    "shell_context_processor",
    "teardown_app_request",
    "teardown_appcontext",
    "teardown_request",
    "template_filter",
    "template_global",
    "template_test",
    "test_client",
    "test_request_context",
    "url_defaults",
    "url_for",
];

pub(super) fn make<'db>(
    routers: &mut Routers<'db>,
    class: &str,
    value: Value,
    options: &Arguments<'db>,
    call: &Call<'db>,
) -> bool {
    let (package, name) =
        (class.split('.').next().unwrap_or_default(), class.rsplit('.').next().unwrap_or_default());
    let is_extension = ["flask_restful", "flask_restx", "flask_restplus"].contains(&package);
    match name {
        "Flask" if package == "flask" => {
            let app = routers.add(value, Kind::App, name, call);
            let own = options.get(1, "static_url_path").filter(|it| *it != Value::NONE);
            let mut path = own.map_or(Text::plain("/static"), |it| routers.path(Some(it)));
            path.text.push_str("/<path:name>");
            routers.all[app].entries.push(Entry::Unlisted(path));
        }
        "Blueprint" if package == "flask" => {
            let blueprint = routers.add(value, Kind::Group, name, call);
            routers.all[blueprint].prefix = routers.path(options.get(5, "url_prefix"));
            routers.all[blueprint].is_constrained = is_given(options, "subdomain");
        }
        "Api" if is_extension => {
            let api = routers.add(value, Kind::Group, name, call);
            let position = if package == "flask_restful" { 1 } else { usize::MAX };
            routers.all[api].prefix = routers.path(options.get(position, "prefix"));
            guard_with(routers, api, options.named("decorators"), call);
            if is_given(options, "url_part_order") {
                routers.distrust(
                    api,
                    Trust::Doubted,
                    call.file,
                    "the option `url_part_order` is not understood".to_owned(),
                );
            }
            if let Some(owner) = options.get(0, "app").filter(|it| *it != Value::NONE) {
                give_to(routers, api, Some(owner), call);
            }
        }
        "Namespace" if is_extension => _ = namespace(routers, value, options, call),
        _ => return false,
    }
    true
}

pub(super) fn read<'db>(routers: &mut Routers<'db>, step: &Step<'db>) -> bool {
    let (router, call, arguments) = (step.router, &*step.call, &step.call.arguments);
    let has_resources = matches!(&*routers.all[router].class, "Api" | "Namespace");
    let urls = |skipped: usize| {
        arguments.positional().skip(skipped).map(|it| it.value).collect::<Vec<_>>()
    };
    match (&*step.name, step.target) {
        ("add_resource", None) => {
            add_resource(routers, step, arguments.get(0, "resource"), &urls(1))
        }
        ("route" | "resource", Some(class)) if has_resources => {
            add_resource(routers, step, Some(class), &urls(0))
        }
        ("add_url_rule", None) => add_rule(routers, step, arguments.get(2, "view_func")),
        ("route" | "get" | "post" | "put" | "patch" | "delete", Some(view)) => {
            add_rule(routers, step, Some(view))
        }
        ("route" | "resource" | "get" | "post" | "put" | "patch" | "delete", None) => {}
        ("register_blueprint", None) => register(routers, step),
        ("init_app", None) if has_resources => {
            give_to(routers, router, arguments.get(0, "app"), call)
        }
        ("namespace", None) => {
            let inner = namespace(routers, call.result, arguments, call);
            add_namespace(routers, step, (inner, false), None);
        }
        ("add_namespace", None) => {
            for inner in routers.mounted(arguments.get(0, "ns"), call) {
                add_namespace(routers, step, inner, arguments.get(1, "path"));
            }
        }
        (
            name @ ("before_request"
            | "before_app_request"
            | "url_value_preprocessor"
            | "app_url_value_preprocessor"),
            None,
        ) => {
            let hook = arguments.find(0, "f");
            let endpoint = routers.endpoint(hook.map_or(Value::UNKNOWN, |it| it.value), call);
            let all = routers.machine.alternatives(endpoint.core);
            let written = hook.and_then(|it| Some((call.file, it.written?)));
            let own = all.iter().map(|it| {
                Guard::new(use_of(routers.db, &routers.machine, *it, written), call, all.len() > 1)
            });
            let guards: Vec<Guard> = endpoint.decorators.into_iter().chain(own).collect();
            let router = &mut routers.all[router];
            let is_for_app = router.kind == Kind::App || name.contains("app_");
            if is_for_app { &mut router.middleware } else { &mut router.guards }.extend(guards);
        }
        ("wsgi_app", _) => {}
        (name, _) => {
            return HARMLESS.contains(&name.trim_start_matches("add_").trim_start_matches("app_"));
        }
    }
    true
}

fn is_given(options: &Arguments<'_>, name: &str) -> bool {
    options.find(usize::MAX, name).is_some_and(|it| it.value != Value::NONE)
}

fn guard_with<'db>(
    routers: &mut Routers<'db>,
    router: usize,
    list: Option<Value>,
    call: &Call<'db>,
) {
    let (guards, is_whole) = decorators(routers, list, call);
    routers.all[router].guards = guards;
    if !is_whole {
        routers.distrust(
            router,
            Trust::Doubted,
            call.file,
            "the `decorators` are not all known".to_owned(),
        );
    }
}

fn namespace<'db>(
    routers: &mut Routers<'db>,
    value: Value,
    options: &Arguments<'db>,
    call: &Call<'db>,
) -> usize {
    let index = routers.add(value, Kind::Group, "Namespace", call);
    let mut path = routers.path(options.get(2, "path"));
    if path.text.is_empty() {
        path.text.push('/');
        path.push(&routers.path(options.get(0, "name")));
    }
    routers.all[index].prefix = path;
    guard_with(routers, index, options.named("decorators"), call);
    index
}

fn add_namespace<'db>(
    routers: &mut Routers<'db>,
    step: &Step<'db>,
    (inner, is_conditional): (usize, bool),
    path: Option<Value>,
) {
    let own = routers.path(path);
    let own = if own.text.is_empty() { routers.all[inner].prefix.clone() } else { own };
    let prefix = own.with(own.text.trim_end_matches('/'));
    routers.attach(step.router, Child { is_conditional, ..Child::new(inner, prefix, &step.call) });
}

/// An `Api` adds its resources to the app or the blueprint that it is given.
fn give_to<'db>(routers: &mut Routers<'db>, api: usize, owner: Option<Value>, call: &Call<'db>) {
    for (owner, is_conditional) in routers.mounted(owner, call) {
        // Flask-RESTful may then leave out the prefix of the `Api`.
        let is_late =
            routers.all[owner].kind == Kind::Group && !routers.all[api].entries.is_empty();
        if is_late && !routers.all[api].prefix.text.is_empty() {
            let reason = "an `Api` with a prefix gets its blueprint after its resources".to_owned();
            routers.distrust(api, Trust::Doubted, call.file, reason);
        }
        routers.attach(
            owner,
            Child { is_conditional, ..Child::new(api, routers.all[api].prefix.clone(), call) },
        );
    }
}

fn register<'db>(routers: &mut Routers<'db>, step: &Step<'db>) {
    let (call, arguments) = (&*step.call, &step.call.arguments);
    let given = arguments.named("url_prefix").filter(|it| *it != Value::NONE);
    for (inner, is_optional) in routers.mounted(arguments.get(0, "blueprint"), call) {
        let prefix =
            given.map_or_else(|| routers.all[inner].prefix.clone(), |it| routers.path(Some(it)));
        let is_by_host = routers.all[inner].is_constrained || is_given(arguments, "subdomain");
        if routers.all[step.router].kind == Kind::Group {
            doubt_apis(routers, inner, call);
        }
        for mut hook in routers.all[inner].middleware.clone() {
            hook.is_conditional |=
                is_optional || !routers.machine.implies(call.branch, hook.branch);
            routers.all[step.router].middleware.push(Guard { branch: call.branch, ..hook });
        }
        // What is added to a blueprint once it is registered is an error, or has no effect.
        let sure_entries = routers.all[inner].entries.len();
        let is_conditional = is_optional || is_by_host;
        routers.attach(
            step.router,
            Child { is_conditional, sure_entries, ..Child::new(inner, prefix, call) },
        );
    }
}

/// The resources of a nested blueprint get the wrong endpoint names, so no blueprint's hook runs for them.
fn doubt_apis(routers: &mut Routers<'_>, blueprint: usize, call: &Call<'_>) {
    let children = routers.all[blueprint].entries.iter().filter_map(|it| match it {
        Entry::Child(child) => Some(child.router),
        _ => None,
    });
    let apis: Vec<usize> = children.filter(|it| routers.all[*it].class == "Api").collect();
    for api in apis {
        routers.distrust(
            api,
            Trust::Void,
            call.file,
            "an `Api` is on a nested blueprint".to_owned(),
        );
    }
}

fn add_rule<'db>(routers: &mut Routers<'db>, step: &Step<'db>, view: Option<Value>) {
    let (call, arguments) = (&*step.call, &step.call.arguments);
    let methods = match Method::named(&step.name.to_uppercase()) {
        Some(method) => Some(Some(vec![method])),
        None => {
            arguments.named("methods").filter(|it| *it != Value::NONE).map(|it| routers.methods(it))
        }
    };
    let path = routers.path(arguments.get(0, "rule"));
    for mut route in routes(routers, view.unwrap_or(Value::UNKNOWN), &path, methods, call) {
        route.is_conditional |= ["subdomain", "host"].iter().any(|it| is_given(arguments, it));
        routers.all[step.router].entries.push(Entry::Route(Box::new(route)));
    }
}

fn add_resource<'db>(
    routers: &mut Routers<'db>,
    step: &Step<'db>,
    class: Option<Value>,
    urls: &[Value],
) {
    let (call, arguments) = (&*step.call, &step.call.arguments);
    let methods = arguments.find(usize::MAX, "methods").map(|it| routers.methods(it.value));
    if arguments.is_open {
        routers.table.doubt(call.file, "the URLs of a resource are not all known".to_owned());
    }
    for url in urls {
        let found = routes(
            routers,
            class.unwrap_or(Value::UNKNOWN),
            &routers.path(Some(*url)),
            methods.clone(),
            call,
        );
        routers.all[step.router]
            .entries
            .extend(found.into_iter().map(|it| Entry::Route(Box::new(it))));
    }
}
