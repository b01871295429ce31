//! What the program does with the app, from `NestFactory.create` to `listen`.

use agentsmap_code::machine::{Argument, Lazy, Machine, Site, Text, Value};
use agentsmap_syntax::ExprKind;

use super::addresses::Addressing;
use super::bindings::{Binding, Mount, Target};
use super::config::resolve;
use super::doubts::Doubts;
use super::modules::Modules;
use super::patterns::{Share, is_catch_all};
use super::providers::Global;
use super::values::{Item, argument, items, name_of, package_of, path_of, quoted};
use crate::servers::Router;

/// The methods of the app and of its adapter that change no route, guard or prefix.
const INERT: [&str; 29] = [
    "close",
    "decorateRequest",
    "disable",
    "enable",
    "enableCors",
    "enableCsrfProtection",
    "enableShutdownHooks",
    "engine",
    "flushLogs",
    "getHttpAdapter",
    "getInstance",
    "getType",
    "getUrl",
    "init",
    "listen",
    "ready",
    "set",
    "setBaseViewsDir",
    "setLocal",
    "setViewEngine",
    "startAllMicroservices",
    "useBodyParser",
    "useGlobalFilters",
    "useGlobalPipes",
    "useLogger",
    "useSecurityHeaders",
    "useStaticAssets",
    "useWebSocketAdapter",
    "withTypeProvider",
];
/// The methods that give something else than the app, on which no call matters.
pub(super) const QUERIES: [&str; 6] =
    ["connectMicroservice", "get", "getHttpServer", "getMicroservices", "resolve", "select"];

/// Which of two routes that match a request gets it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Precedence {
    FirstAdded,
    MostSpecific,
    #[default]
    Unknown,
}

#[derive(Default)]
pub(super) struct Setup<'db> {
    pub addressing: Addressing<'db>,
    pub precedence: Precedence,
    pub is_on_express: bool,
    /// What `use` adds, for all paths if it has no targets.
    pub middleware: Vec<Binding<'db>>,
    /// Guards and interceptors.
    pub globals: Vec<Global<'db>>,
}

impl<'db> Setup<'db> {
    pub fn of(
        machine: &mut Machine<'db>,
        (app, created): (&Router<'db>, &Site<'db>),
        modules: &Modules<'db>,
        doubts: &mut Doubts,
    ) -> Self {
        let mut setup = Self::default();
        // The tracer gives the reason.
        doubts.touch_all |= app.is_lost;
        setup.read_creation(machine, created, doubts);
        let is_start = |name: &str| ["init", "listen"].contains(&name);
        // What the app is started under is no condition for it.
        let starts: Vec<_> =
            app.other_calls.iter().filter(|it| is_start(&it.0)).map(|it| &it.1).collect();
        let mut has_started = false;
        for (name, call) in &app.other_calls {
            let name = &**name;
            let is_given = |condition| {
                app.conditions.contains(condition)
                    || !starts.is_empty()
                        && starts.iter().all(|it| it.conditions.contains(condition))
            };
            let is_sure = !has_started && call.conditions.iter().all(is_given);
            let file = machine.file_of(call.call);
            let is_understood = match name {
                "setGlobalPrefix" => setup.addressing.set_prefix(machine, modules, call, is_sure),
                "enableVersioning" => {
                    setup.addressing.enable_versions(machine, modules, call, is_sure)
                }
                "useGlobalGuards" | "useGlobalInterceptors" => {
                    for item in items(machine, &call.arguments) {
                        setup.globals.push(Global {
                            used: name_of(machine, &item),
                            at: item.source.unwrap_or(call.call),
                            is_guard: name == "useGlobalGuards",
                            is_conditional: !is_sure || item.is_conditional,
                        });
                    }
                    true
                }
                "use" | "register" => {
                    setup.middleware.extend(used(machine, modules, (name, call), is_sure, doubts));
                    true
                }
                name if INERT.contains(&name) => true,
                name if is_on_adapter(machine, call)
                    && (name != "get" || call.arguments.len() > 1) =>
                {
                    doubts.add_bypass(
                        file,
                        format!("what `{name}` adds to the HTTP adapter is not read"),
                    );
                    true
                }
                name => QUERIES.contains(&name),
            };
            if !is_understood {
                doubts
                    .add_for_all(file, format!("a call of `{name}` on the app is not understood"));
            }
            has_started |= is_start(name);
        }
        setup
    }

    fn read_creation(&mut self, machine: &mut Machine<'db>, call: &Site<'db>, doubts: &mut Doubts) {
        let second = argument(machine, call, 1);
        let adapter = path_of(machine, &second);
        let is_plain = matches!(second, Value::Nothing | Value::Object(_));
        let options = if is_plain { second.clone() } else { argument(machine, call, 2) };
        self.is_on_express = is_plain || adapter == "ExpressAdapter()";
        self.precedence = match machine.get(&options, "routeResolutionStrategy") {
            _ if adapter == "FastifyAdapter()" => Precedence::MostSpecific,
            _ if !self.is_on_express => Precedence::Unknown,
            Value::Nothing => Precedence::FirstAdded,
            Value::Text(it) if !it.defaults.is_empty() || it.known().is_none() => {
                Precedence::Unknown
            }
            Value::Text(it) if it.text == "specificity" => Precedence::MostSpecific,
            Value::Text(_) => Precedence::FirstAdded,
            _ => Precedence::Unknown,
        };
        let Some((_, made)) = machine.foreign_call(&second) else { return };
        let file = machine.file_of(call.call);
        match argument(machine, &made, 0) {
            Value::Nothing => {}
            options @ Value::Object(_) => {
                if !matches!(machine.get(&options, "rewriteUrl"), Value::Nothing) {
                    doubts.add_for_all(file, "the adapter's `rewriteUrl` may change any URL");
                }
            }
            _ => doubts.add_bypass(file, "the server that the adapter is given is not read"),
        }
    }
}

fn is_on_adapter<'db>(machine: &mut Machine<'db>, site: &Site<'db>) -> bool {
    let Lazy { expr, frame } = site.call;
    let ExprKind::Call(call) = &expr.kind else { return false };
    let method = machine.evaluate(frame, &call.callee);
    path_of(machine, &method).contains(".getHttpAdapter()")
}

/// What `use(path?, …middleware)` or Fastify's `register(plugin, options)` adds.
fn used<'db>(
    machine: &mut Machine<'db>,
    modules: &Modules<'db>,
    (name, call): (&str, &Site<'db>),
    is_sure: bool,
    doubts: &mut Doubts,
) -> Option<Binding<'db>> {
    let (first, rest) = call.arguments.split_first()?;
    let mut paths = Vec::new();
    for Item { value, source, is_conditional, .. } in items(machine, std::slice::from_ref(first)) {
        let lead = resolve(machine, modules, &Argument { value, source });
        // What a package makes at once is middleware, unless it is a setting or a joined path.
        let is_made = |(name, _): (String, _)| !name.starts_with("get") && name != "join";
        let is_function = matches!(lead, Value::Function(..) | Value::Bound(_))
            || machine.foreign_call(&lead).is_some_and(is_made);
        if name == "use" && !rest.is_empty() && !is_function {
            paths.push((machine.text(lead).unwrap_or_else(Text::unknown), !is_conditional));
        }
    }
    let functions = match name {
        "use" if paths.is_empty() => &call.arguments[..],
        "use" => rest,
        _ => std::slice::from_ref(first),
    };
    let mut middleware = Vec::new();
    for item in items(machine, functions) {
        let is_router = package_of(machine, &item.value) == "express"
            && ["()", "Router()"].contains(&path_of(machine, &item.value).as_str());
        let is_own_plugin = name == "register" && !matches!(item.value, Value::Foreign(_));
        let answers = matches!(item.value, Value::Function(it, _) if it.parameters.len() < 3);
        if is_router || is_own_plugin || answers || matches!(item.value, Value::Unknown) {
            let what = quoted(machine, item.source);
            let reason = format!("`{name}` is given {what}, which may add routes");
            doubts.add_bypass(machine.file_of(call.call), reason);
        }
        let handles_errors =
            matches!(item.value, Value::Function(it, _) if it.parameters.len() == 4);
        if !is_router && !handles_errors {
            middleware.push((name_of(machine, &item), !is_sure || item.is_conditional));
        }
    }
    let is_all = |(path, is_sure): &(Text, bool)| {
        *is_sure && (path.text.trim_matches('/').is_empty() || is_catch_all(&path.text))
    };
    if paths.iter().any(is_all) {
        paths.clear();
    }
    let target = |(path, is_sure)| Target {
        mount: Mount::Url(path),
        method: None,
        takes_below: Share::All,
        is_sure,
    };
    let targets = paths.into_iter().map(target).collect();
    Some(Binding { middleware, targets, excluded: Vec::new(), at: call.call })
}
