//! The controllers of a module and of all that it imports.

use std::rc::Rc;

use agentsmap_code::machine::{Argument, FrameId, Machine, Site, Text, Value};
use agentsmap_syntax::Expr;

use crate::servers::{Runs, Table, join};

const MAX_MODULES: usize = 5000;
/// The tokens under which a provider applies to every route.
const GLOBAL: [&str; 2] = ["APP_GUARD", "APP_INTERCEPTOR"];

pub(super) struct Controller<'db> {
    pub class: Value<'db>,
    /// What `RouterModule` puts before the paths of its module.
    pub prefix: Text,
    pub is_conditional: bool,
}

/// A class, by its place in its frame.
type ClassKey = (usize, FrameId);

pub(super) fn controllers<'db>(
    machine: &mut Machine<'db>,
    root: Value<'db>,
    table: &mut Table,
) -> Vec<Controller<'db>> {
    let (mut found, mut prefixes) = (Vec::new(), Vec::new());
    let (mut pending, mut seen) = (vec![(root, false)], Vec::<(ClassKey, bool)>::new());
    for _ in 0..MAX_MODULES {
        let Some((module, is_conditional)) = pending.pop() else { break };
        let module = machine.force(module);
        let (class, metadata) = match (&module, machine.foreign_call(&module)) {
            (Value::Either(options), _) => {
                pending.extend(options.iter().rev().map(|it| (it.clone(), true)));
                continue;
            }
            (Value::List(_), _) => {
                pending.extend(
                    machine
                        .items(module)
                        .into_iter()
                        .flatten()
                        .rev()
                        .map(|it| (it, is_conditional)),
                );
                continue;
            }
            (_, Some((name, call))) => {
                let first = call.arguments.first().map_or(Value::Nothing, |it| it.value.clone());
                match (name.as_str(), path_of(machine, &module).as_str()) {
                    ("forwardRef", _) => {
                        let function = machine.force(first);
                        pending.push((machine.call(&function, Vec::new(), &[]), is_conditional));
                    }
                    ("registerWhen", _) => pending.push((first, true)),
                    (_, "RouterModule.register()") => {
                        add_prefixes(machine, first, &Text::default(), &mut prefixes)
                    }
                    _ => {}
                }
                continue;
            }
            (Value::Class(at, frame), _)
                if !seen
                    .iter()
                    .any(|(key, was)| *key == (*at, *frame) && (is_conditional || !was)) =>
            {
                seen.push(((*at, *frame), is_conditional));
                let call = decorator(machine, &module, "Module");
                (
                    module.clone(),
                    call.and_then(|it| it.arguments.first().cloned())
                        .map_or(Value::Nothing, |it| it.value),
                )
            }
            // A dynamic module adds to what its class declares.
            (Value::Object(_), _) => {
                let class = machine.get(&module, "module");
                pending.push((class.clone(), is_conditional));
                (class, module.clone())
            }
            _ => {
                table.is_partial |= matches!(module, Value::Unknown);
                continue;
            }
        };
        let listed = machine.get(&metadata, "controllers");
        found.extend(
            members(machine, listed, is_conditional, table).into_iter().map(|it| (key(&class), it)),
        );
        add_global_providers(machine, &metadata, table);
        pending.push((machine.get(&metadata, "imports"), is_conditional));
    }
    found.sort_by_key(|(_, (_, is_conditional))| *is_conditional);
    let controller = |(module, (class, is_conditional)): (Option<ClassKey>, (Value<'db>, bool))| {
        let prefix =
            prefixes.iter().find(|(it, _)| Some(*it) == module).map(|(_, prefix)| prefix.clone());
        Controller { class, prefix: prefix.unwrap_or_default(), is_conditional }
    };
    found.into_iter().map(controller).collect()
}

/// The call of a class's decorator with this name.
pub(super) fn decorator<'db>(
    machine: &mut Machine<'db>,
    class: &Value<'db>,
    name: &str,
) -> Option<Rc<Site<'db>>> {
    let (class, frame) = machine.class(class)?;
    calls(machine, frame, &class.decorators).into_iter().find(|it| it.0 == name).map(|it| it.1)
}

/// Nest's own decorators among `written`, each with its name and what it is written as. One that
/// `applyDecorators` joins is written as the decorator that joins it.
pub(super) fn calls<'db>(
    machine: &mut Machine<'db>,
    frame: FrameId,
    written: &'db [Expr],
) -> Vec<(String, Rc<Site<'db>>, Option<Argument<'db>>)> {
    let mut found = Vec::new();
    for expr in written {
        let source = Argument::from(Value::Lazy(agentsmap_code::machine::Lazy { expr, frame }));
        let value = machine.force(source.value.clone());
        let is_of_nest = matches!(value, Value::Foreign(id) if machine.foreign(id).package.starts_with("@nestjs/common"));
        match machine.foreign_call(&value).filter(|_| is_of_nest) {
            Some((name, call)) if name == "applyDecorators" => {
                let parts: Vec<_> =
                    call.arguments.iter().map(|it| machine.force(it.value.clone())).collect();
                let parts =
                    parts.iter().flat_map(Value::options).filter_map(|it| machine.foreign_call(it));
                found.extend(parts.map(|(name, call)| (name, call, Some(source.clone()))));
            }
            call => found.extend(call.map(|(name, call)| (name, call, None))),
        }
    }
    found
}

fn members<'db>(
    machine: &mut Machine<'db>,
    list: Value<'db>,
    is_conditional: bool,
    table: &mut Table,
) -> Vec<(Value<'db>, bool)> {
    let list = machine.force(list);
    let parts = match &list {
        Value::Class(..) => return vec![(list, is_conditional)],
        Value::Either(options) => options.iter().map(|it| (it.clone(), true)).collect(),
        Value::List(_) => {
            machine.items(list).into_iter().flatten().map(|it| (it, is_conditional)).collect()
        }
        other => {
            table.is_partial |= matches!(other, Value::Unknown);
            Vec::new()
        }
    };
    let inner = |(part, is_conditional): (Value<'db>, bool)| {
        machine.descend(|it| members(it, part, is_conditional, table))
    };
    parts.into_iter().filter_map(inner).flatten().collect()
}

fn add_global_providers<'db>(machine: &mut Machine<'db>, metadata: &Value<'db>, table: &mut Table) {
    let providers = machine.get(metadata, "providers");
    for provider in machine.items(providers).unwrap_or_default() {
        // Only a literal can name a token, so no provider's own file is read.
        let Value::Lazy(written) = provider else { continue };
        if !matches!(written.expr.kind, agentsmap_syntax::ExprKind::Object(_)) {
            continue;
        }
        let token = machine.get(&provider, "provide");
        if GLOBAL.contains(&path_of(machine, &token).as_str())
            && let Some(source) = ["useClass", "useExisting"]
                .iter()
                .find_map(|key| Argument::from(machine.member(&provider, key)).source)
        {
            let used = machine.use_of(source);
            table.add_middleware(machine, used, source, Runs::default());
        }
    }
}

fn add_prefixes<'db>(
    machine: &mut Machine<'db>,
    routes: Value<'db>,
    above: &Text,
    prefixes: &mut Vec<(ClassKey, Text)>,
) {
    for route in machine.items(routes).unwrap_or_default() {
        let route = machine.force(route);
        if let Some(class) = key(&route) {
            prefixes.push((class, above.clone()));
            continue;
        }
        let (path, children) = (machine.get(&route, "path"), machine.get(&route, "children"));
        let prefix = join(above, &machine.text(path).unwrap_or_else(Text::unknown));
        prefixes.extend(key(&machine.get(&route, "module")).map(|class| (class, prefix.clone())));
        machine.descend(|machine| add_prefixes(machine, children, &prefix, prefixes));
    }
}

pub(super) fn path_of<'db>(machine: &Machine<'db>, value: &Value<'db>) -> String {
    if let Value::Foreign(id) = value { machine.path_of(*id) } else { String::new() }
}

fn key(class: &Value<'_>) -> Option<ClassKey> {
    if let Value::Class(at, frame) = class { Some((*at, *frame)) } else { None }
}
