//! The routes of one controller.

use agentsmap_code::machine::{FrameId, Lazy, Machine, Text, Value};
use agentsmap_code::usage::Usage;
use agentsmap_db::Place;
use agentsmap_protocol::Method;
use agentsmap_syntax::{Class, ClassMember, ExprKind};

use super::addresses::{Address, Addressing};
use super::decorators::{Decorated, Wrapper, is_next};
use super::doubts::Doubts;
use super::values::{has_only, items, lineage};
use crate::servers::join;

const OPTIONS: [&str; 5] = ["path", "version", "host", "scope", "durable"];

/// A handler at one of its URLs.
#[derive(Clone)]
pub(super) struct Endpoint {
    pub address: Address,
    pub method: Option<Method>,
    pub place: Place,
    /// Its wrappers are its guards and interceptors.
    pub usage: Usage,
    pub is_conditional: bool,
    /// A later route may get its requests.
    pub may_pass_on: bool,
    pub has_host: bool,
    /// Its controller's path ends in a slash.
    pub has_loose_prefix: bool,
}

/// What a class says of all its handlers.
struct Controller<'db> {
    paths: Vec<(Text, bool)>,
    version: Option<Value<'db>>,
    wrappers: Vec<Wrapper>,
    has_host: bool,
    is_doubted: bool,
}

/// `above` is what `RouterModule` puts before its paths. `None` if `class` is no controller.
pub(super) fn endpoints<'db>(
    machine: &mut Machine<'db>,
    class: &Value<'db>,
    above: &Text,
    addressing: &Addressing<'db>,
    doubts: &mut Doubts,
) -> Option<Vec<Endpoint>> {
    let (classes, is_whole) = lineage(machine, class);
    let controller = Controller::read(machine, &classes, is_whole, doubts)?;
    let mut found = Vec::new();
    for (member, frame) in members(&classes) {
        let (own, file) =
            (Decorated::read(machine, frame, &member.decorators), machine.file_of_frame(frame));
        let is_doubted = controller.is_doubted || !own.doubts.is_empty();
        own.doubts.into_iter().for_each(|it| doubts.add(file, it));
        let Some(((method, paths), expr)) = own.route.zip(member.value.as_ref()) else { continue };

        let (mut usage, _) = machine.usage_of(Lazy { expr, frame });
        usage.is_doubted |= is_doubted || !matches!(expr.kind, ExprKind::Function(_));
        let mut wrappers = [controller.wrappers.clone(), own.wrappers].concat();
        wrappers.sort_by_key(|it| !it.is_guard);
        for it in wrappers {
            if it.is_conditional { &mut usage.maybe } else { &mut usage.wrappers }.push(it.used);
        }
        let takes_next = own.binds_next
            || member.parameter_decorators.iter().any(|(_, decorator)| {
                let decorator = machine.evaluate(frame, decorator);
                is_next(machine, &decorator)
            });
        let version = own.version.or(controller.version.clone()).or(addressing.default_version());
        let paths = texts(machine, paths);
        for (prefix, may_lack_prefix) in &controller.paths {
            for (own, may_lack_path) in &paths {
                let mut path = join(&join(above, prefix), own);
                path.text.extend(own.text.trim_matches('/').is_empty().then_some('/'));
                let addresses = addressing.addresses(machine, &path, method, version.clone());
                found.extend(addresses.into_iter().map(|address| Endpoint {
                    address,
                    method,
                    place: Place::syntax(file, member.at),
                    usage: usage.clone(),
                    is_conditional: *may_lack_prefix || *may_lack_path,
                    may_pass_on: takes_next,
                    has_host: controller.has_host,
                    has_loose_prefix: prefix.text.len() > 1 && prefix.text.ends_with('/'),
                }));
            }
        }
    }
    Some(found)
}

impl<'db> Controller<'db> {
    /// A class inherits the wrappers of its bases, and their `@Controller` if it has none.
    fn read(
        machine: &mut Machine<'db>,
        classes: &[(&'db Class, FrameId)],
        is_whole: bool,
        doubts: &mut Doubts,
    ) -> Option<Self> {
        let file = machine.file_of_frame(classes.first()?.1);
        let (mut given, mut wrappers, mut reasons) = (None, Vec::new(), Vec::new());
        for (class, frame) in classes.iter().rev() {
            let own = Decorated::read(machine, *frame, &class.decorators);
            given = own.controller.or(given);
            wrappers.extend(own.wrappers);
            reasons.extend(own.doubts);
        }
        if !is_whole {
            reasons.push("a controller extends a class that could not be followed".to_owned());
        }
        let (mut paths, mut version, mut has_host) = (given.clone(), None, false);
        match &given {
            Some(options @ Value::Object(_)) => {
                let mut option = |name| {
                    Some(machine.get(options, name)).filter(|it| !matches!(it, Value::Nothing))
                };
                (version, has_host) = (option("version"), option("host").is_some());
                paths = Some(machine.get(options, "path"));
                if !has_only(machine, options, &OPTIONS) {
                    reasons.push("an option of `@Controller` is not understood".to_owned());
                }
            }
            Some(Value::Either(options))
                if options.iter().any(|it| matches!(it, Value::Object(_))) =>
            {
                reasons.push("the options of `@Controller` depend on a condition".to_owned());
            }
            _ => {}
        }
        let is_doubted = !reasons.is_empty();
        reasons.into_iter().for_each(|it| doubts.add(file, it));
        Some(Self { paths: texts(machine, paths?), version, wrappers, has_host, is_doubted })
    }
}

/// A class's methods, then those that it inherits.
fn members<'db>(classes: &[(&'db Class, FrameId)]) -> Vec<(&'db ClassMember, FrameId)> {
    let mut found = Vec::<(&ClassMember, FrameId)>::new();
    for (class, frame) in classes {
        let is_new = |it: &&ClassMember| {
            !it.is_static && found.iter().all(|(other, _)| other.name != it.name)
        };
        found
            .extend(class.members.iter().filter(is_new).map(|it| (it, *frame)).collect::<Vec<_>>());
    }
    found
}

/// Each path, with whether it is conditional.
fn texts<'db>(machine: &mut Machine<'db>, paths: Value<'db>) -> Vec<(Text, bool)> {
    match paths {
        Value::Nothing => vec![(Text::default(), false)],
        Value::List(_) => {
            let each = items(machine, &[paths.into()]).into_iter();
            each.map(|it| (machine.text(it.value).unwrap_or_else(Text::unknown), it.is_conditional))
                .collect()
        }
        path => vec![(machine.text(path).unwrap_or_else(Text::unknown), false)],
    }
}
