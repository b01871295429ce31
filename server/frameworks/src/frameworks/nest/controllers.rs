//! The routes of one controller.

use agentsmap_code::machine::{Argument, FrameId, Lazy, Machine, Site, Text, Value};
use agentsmap_code::usage::Use;
use agentsmap_protocol::Method;
use agentsmap_syntax::{ClassMember, Expr};

use super::modules::{Controller, calls, decorator};
use super::settings::Settings;
use crate::servers::{Declared, Table, join};

const MAX_BASES: usize = 8;

pub(super) fn add<'db>(
    machine: &mut Machine<'db>,
    controller: &Controller<'db>,
    settings: &Settings<'db>,
    table: &mut Table,
) {
    let (Some((class, frame)), Some(call)) =
        (machine.class(&controller.class), decorator(machine, &controller.class, "Controller"))
    else {
        table.is_partial = true;
        return;
    };
    let first = first_argument(machine, &call);
    let (paths, version) = match first {
        Value::Object(_) => (machine.get(&first, "path"), Some(machine.get(&first, "version"))),
        paths => (paths, None),
    };
    let (prefixes, version) =
        (texts(machine, paths), version.filter(|it| !matches!(it, Value::Nothing)));
    let outer = guards(machine, frame, &class.decorators);

    for (member, frame) in members(machine, &controller.class) {
        let decorators = calls(machine, frame, &member.decorators);
        let own_version =
            decorators.iter().find(|it| it.0 == "Version").map(|it| first_argument(machine, &it.1));
        // Of two decorators of methods, the upper one is applied last and wins.
        let route = decorators.iter().find_map(|(name, call, _)| match name.as_str() {
            "All" => Some((None, call)),
            "Sse" => Some((Some(Method::Get), call)),
            name => Some((Some(Method::named(&name.to_uppercase())?), call)),
        });
        let Some(((method, call), function)) = route.zip(member.value.as_ref()) else { continue };
        let (mut usage, _) = machine.usage_of(Lazy { expr: function, frame });
        usage.wrappers = [outer.clone(), guards(machine, frame, &member.decorators)].concat();
        let place =
            agentsmap_db::Place::syntax(machine.file_of(Lazy { expr: function, frame }), member.at);
        let written = first_argument(machine, call);
        for own in texts(machine, written) {
            for prefix in &prefixes {
                let path = join(&join(&controller.prefix, prefix), &own);
                for path in
                    settings.paths(machine, &path, method, own_version.clone().or(version.clone()))
                {
                    let declared = Declared::new(place.clone(), usage.clone(), &path);
                    let is_final = settings.is_by_url_alone;
                    let declared = Declared {
                        is_conditional: controller.is_conditional,
                        is_final,
                        server: table.servers.len(),
                        ..declared
                    };
                    table.add(&declared, &path, Some(method.as_slice()), false);
                }
            }
        }
    }
}

/// A class's methods, then those that it inherits.
fn members<'db>(
    machine: &mut Machine<'db>,
    class: &Value<'db>,
) -> Vec<(&'db ClassMember, FrameId)> {
    let (mut found, mut next) = (Vec::<(&ClassMember, FrameId)>::new(), class.clone());
    for _ in 0..MAX_BASES {
        let Some((class, frame)) = machine.class(&next) else { break };
        let own =
            class.members.iter().filter(|it| found.iter().all(|(other, _)| other.name != it.name));
        found.extend(own.map(|it| (it, frame)).collect::<Vec<_>>());
        next = class.extends.as_ref().map_or(Value::Nothing, |base| machine.evaluate(frame, base));
    }
    found
}

fn guards<'db>(machine: &mut Machine<'db>, frame: FrameId, decorators: &'db [Expr]) -> Vec<Use> {
    let mut sources: Vec<Argument<'db>> = Vec::new();
    for (_, call, joined_by) in
        calls(machine, frame, decorators).into_iter().filter(|it| it.0 == "UseGuards")
    {
        sources.extend(joined_by.map_or_else(|| call.arguments.clone(), |it| vec![it]));
    }
    sources.into_iter().filter_map(|it| machine.use_of(it.source?)).collect()
}

fn first_argument<'db>(machine: &mut Machine<'db>, call: &Site<'db>) -> Value<'db> {
    call.arguments.first().map_or(Value::Nothing, |it| machine.force(it.value.clone()))
}

fn texts<'db>(machine: &mut Machine<'db>, paths: Value<'db>) -> Vec<Text> {
    match paths {
        Value::Nothing => vec![Text::default()],
        paths => {
            let each = machine.items(paths.clone()).unwrap_or_else(|| vec![paths]).into_iter();
            each.map(|path| machine.text(path).unwrap_or_else(Text::unknown)).collect()
        }
    }
}
