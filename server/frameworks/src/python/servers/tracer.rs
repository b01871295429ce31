//! Hands each logged call to the dialect, and doubts whatever else touches a router.

use std::rc::Rc;

use agentsmap_db::File;
use agentsmap_python::machine::{Call, Machine, Object, Value};
use agentsmap_python::module;
use agentsmap_python::syntax::{Expr, ExprKind, Statement, each_expr, each_statement};

use super::dialect::{Dialect, Step};
use super::flatten::{Trace, flatten};
use super::routers::{Kind, Routers, Trust};
use super::start;
use crate::Db;

/// The packages that run or watch an app of any framework.
const BYSTANDERS: &[&str] = &[
    "a2wsgi",
    "asgiref",
    "atexit",
    "builtins",
    "celery",
    "gevent",
    "gunicorn",
    "hypercorn",
    "logfire",
    "logging",
    "loguru",
    "mangum",
    "opentelemetry",
    "sentry_sdk",
    "structlog",
    "typing",
    "uvicorn",
    "waitress",
    "weakref",
];

#[salsa::tracked]
pub(super) fn trace(db: &dyn Db, root: File, dialect: &'static Dialect) -> Trace {
    let mut machine = Machine::new(db, dialect.setup);
    let set_up = start::run(db, &mut machine, root, dialect);
    let (by_value, table) = Default::default();
    let mut routers =
        Routers { db, machine, all: Vec::new(), by_value, table, has_lost_mount: false };
    for call in routers.machine.calls.clone() {
        if !made(&mut routers, dialect, &call) && !called(&mut routers, dialect, &call) {
            doubt_arguments(&mut routers, dialect, &call);
        }
    }
    (0..routers.all.len()).for_each(|it| doubt_overrides(&mut routers, dialect, it));
    set_up.into_iter().for_each(|it| doubt_unreached(&mut routers, dialect, it));
    for (file, reason) in routers.machine.gaps.clone() {
        routers.table.doubt(file, reason);
    }
    flatten(routers, dialect)
}

/// Whether the call makes a router, of the framework's class or of a subclass.
fn made<'db>(routers: &mut Routers<'db>, dialect: &Dialect, call: &Call<'db>) -> bool {
    let (machine, mut arguments) = (&routers.machine, call.arguments.clone());
    let path = |it: Value| machine.path(it).map(str::to_owned);
    let (value, classes): (Value, Vec<String>) =
        match (machine.member(call.callee), path(call.callee)) {
            (Some((instance, name)), _) if &*name == "__init__" => {
                (instance, machine.lineage(instance).into_iter().filter_map(path).collect())
            }
            (_, Some(path)) => {
                match path.strip_suffix(".__init__").filter(|_| !arguments.all.is_empty()) {
                    Some(class) => (arguments.all.remove(0).value, vec![class.to_owned()]),
                    None => (call.result, vec![path]),
                }
            }
            _ => return false,
        };
    classes.iter().any(|class| (dialect.make)(routers, class, value, &arguments, call))
}

/// Whether the call is on a router.
fn called<'db>(routers: &mut Routers<'db>, dialect: &Dialect, outer: &Rc<Call<'db>>) -> bool {
    let (call, target) = match routers.machine.call_of(outer.callee) {
        Some(inner) => (inner, outer.arguments.get(0, "")),
        None => (outer.clone(), None),
    };
    let Some((router, mut names)) = routers.holder(call.callee) else { return false };
    // An app hands its own methods to this attribute.
    if names.len() > 1 && &*names[0] == "router" {
        names.remove(0);
    }
    let is_among = |all: &[&str]| names.first().is_some_and(|it| all.contains(&&**it));
    let trust = match &names[..] {
        [] => return true,
        [name] => {
            let call =
                Rc::new(Call { arguments: call.arguments.clone(), branch: outer.branch, ..*call });
            if (dialect.read)(routers, &Step { router, name: name.clone(), call, target }) {
                return true;
            }
            Trust::Doubted
        }
        [.., last] if ["get", "items", "keys", "values", "copy", "index"].contains(&&**last) => {
            return true;
        }
        _ if is_among(dialect.guard_holders) => Trust::Void,
        [_, _] if is_among(dialect.route_holders) => Trust::Doubted,
        _ => return true,
    };
    routers.distrust(router, trust, call.file, format!("`{}` is not understood", names.join(".")));
    true
}

fn doubt_arguments<'db>(routers: &mut Routers<'db>, dialect: &Dialect, call: &Call<'db>) {
    let package = routers.package_of(call.callee).map(str::to_owned);
    let is_own_class = routers.machine.member(call.callee).is_some_and(|it| &*it.1 == "__init__");
    let is_bystander = |it: &str| BYSTANDERS.contains(&it) || dialect.bystanders.contains(&it);
    if package.as_deref().map_or(is_own_class, is_bystander) {
        return;
    }
    for argument in &call.arguments.all {
        let inside = routers.machine.items(argument.value).all.into_iter().map(|it| it.value);
        for value in inside.chain(routers.machine.alternatives(argument.value)) {
            let Some(&router) = routers.by_value.get(&value) else { continue };
            let is_app = routers.all[router].kind == Kind::App;
            // What takes the app's name, or is given several apps, may serve its routes elsewhere.
            let name = |it: Value| routers.machine.origin(it).map(|it| it.1);
            let is_replaced =
                name(call.result).is_some_and(|it| it == "app" || Some(it) == name(value));
            let is_moved =
                !is_app || is_replaced || value != argument.value && !wraps_app(routers, call);
            let taker = package
                .as_ref()
                .map_or("code that was not found".to_owned(), |it| format!("`{it}`"));
            let reason =
                format!("{} is given to {taker}", if is_app { "the app" } else { "a router" });
            routers.has_lost_mount |= !is_app;
            routers.distrust(
                router,
                if is_moved { Trust::Doubted } else { Trust::Sure },
                call.file,
                reason,
            );
        }
    }
}

/// Whether a package's middleware is put around a part of an app, which then keeps its URLs.
fn wraps_app(routers: &Routers<'_>, call: &Call<'_>) -> bool {
    let inner =
        routers.machine.alternatives(call.arguments.get(0, "app").unwrap_or(Value::UNKNOWN));
    let is_part = |it: &Value| routers.holder(*it).is_some_and(|it| !it.1.is_empty());
    let is_wrapped = |it: &Value| {
        let given = routers.machine.call_of(*it).and_then(|it| it.arguments.get(0, "app"));
        given.is_some_and(|it| is_part(&it))
    };
    routers.machine.path(call.callee).is_some()
        && inner.iter().all(|it| is_part(it) || is_wrapped(it))
}

/// Doubts a router whose class or whose code replaces a part of the framework's.
fn doubt_overrides(routers: &mut Routers<'_>, dialect: &Dialect, router: usize) {
    let (value, file) = (routers.all[router].value, routers.all[router].place.file);
    let inner = routers.machine.attribute(value, "router");
    for (names, trust) in
        [(dialect.route_holders, Trust::Doubted), (dialect.guard_holders, Trust::Void)]
    {
        for name in names {
            let set =
                [value, inner].into_iter().filter_map(|it| routers.machine.assigned(it, name));
            let is_harmless =
                |it: Value| routers.machine.call_of(it).is_some_and(|it| wraps_app(routers, &it));
            let is_set = !set.flat_map(|it| routers.machine.alternatives(it)).all(is_harmless);
            let machine = &mut routers.machine;
            let is_instance = matches!(machine.object(value), Object::Instance(_));
            if is_set || is_instance && machine.inherited(value, name).is_some() {
                routers.distrust(router, trust, file, format!("a router's `{name}` is replaced"));
            }
        }
    }
}

/// Doubts a file with a function that adds routes, and that the set-up was not seen to call.
fn doubt_unreached(routers: &mut Routers<'_>, dialect: &Dialect, file: File) {
    let machine = &routers.machine;
    let unreached = |expr: &'_ Expr| match &expr.kind {
        ExprKind::Call(callee, arguments) if !machine.has_called(file, expr.at) => {
            match &callee.kind {
                ExprKind::Attribute(object, name) if !matches!(object.kind, ExprKind::Call(..)) => {
                    let has_path = arguments
                        .first()
                        .and_then(|it| it.value.as_str())
                        .is_some_and(|it| it.starts_with('/'));
                    Some((dialect.registrars.contains(&name.as_str()), has_path))
                }
                _ => None,
            }
        }
        _ => None,
    };
    let mut is_missed = false;
    each_statement(&module(routers.db, file).body, &mut |statement| {
        let Statement::Function(function) = statement else { return };
        let (mut is_called, mut adds) = (false, false);
        each_expr(&function.body, &mut |it| {
            is_called |= machine.has_called(file, it.at);
            adds |= unreached(it).is_some_and(|it| it.0);
        });
        each_statement(&function.body, &mut |inner| {
            if let Statement::Function(inner) = inner {
                adds |= inner.decorators.iter().filter_map(unreached).any(|it| it.1);
            }
        });
        is_missed |= adds && !is_called;
    });
    if is_missed {
        routers.has_lost_mount = true;
        routers
            .table
            .doubt(file, "a function that adds routes was not seen to be called".to_owned());
    }
}
