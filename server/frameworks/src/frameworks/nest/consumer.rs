//! The middleware that a module's `configure` applies.

use agentsmap_code::machine::{Condition, ForeignId, Link, Machine, Site, Text, Value};
use agentsmap_code::usage::Use;
use rustc_hash::FxHashMap;

use super::addresses::Addressing;
use super::bindings::{Binding, Mount, Target};
use super::controllers::endpoints;
use super::doubts::Doubts;
use super::modules::{Module, Modules};
use super::patterns::Share;
use super::values::{has_only, items, key, lineage, method_of, name_of};

const MAX_INJECTED: usize = 16;

pub(super) struct Consumer<'a, 'db> {
    pub modules: &'a Modules<'db>,
    pub addressing: &'a Addressing<'db>,
    /// Whether a plain string in `forRoutes` also stands for the paths below it.
    pub takes_below: Share,
    pub doubts: &'a mut Doubts,
}

/// What `apply` gives, and `exclude` adds to.
struct Applied {
    conditions: Vec<Condition>,
    middleware: Vec<(Option<Use>, bool)>,
    excluded: Vec<Target>,
}

impl<'db> Consumer<'_, 'db> {
    pub fn bindings(
        &mut self,
        machine: &mut Machine<'db>,
        module: &Module<'db>,
    ) -> Vec<Binding<'db>> {
        let Some((consumer, calls)) = Self::run(machine, module) else { return Vec::new() };
        // `None` stands for the consumer itself.
        let mut receivers = FxHashMap::<ForeignId, Option<usize>>::from_iter([(consumer, None)]);
        let (mut applied, mut found) = (Vec::<Applied>::new(), Vec::new());
        for id in calls {
            let Link::Call(callee, call) = machine.foreign(id).link.clone() else { continue };
            let method = match &machine.foreign(callee).link {
                Link::Member(object, name) => {
                    receivers.get(object).map(|it| (*it, name.to_string()))
                }
                _ => None,
            };
            let file = machine.file_of(call.call);
            let result = match method.as_ref().map(|(receiver, name)| (*receiver, name.as_str())) {
                Some((None, "apply")) => {
                    let middleware = self.middleware(machine, &call);
                    applied.push(Applied {
                        conditions: call.conditions.clone(),
                        middleware,
                        excluded: Vec::new(),
                    });
                    Some(applied.len() - 1)
                }
                Some((Some(at), "exclude")) => {
                    let is_sure = call.conditions == applied[at].conditions;
                    let mut targets = self.targets(machine, &call, Share::None);
                    targets.iter_mut().for_each(|it| it.is_sure &= is_sure);
                    applied[at].excluded.extend(targets);
                    Some(at)
                }
                Some((Some(at), "forRoutes")) => {
                    let Applied { middleware, excluded, .. } = &applied[at];
                    let is_open = module.is_conditional || !call.conditions.is_empty();
                    found.push(Binding {
                        middleware: middleware
                            .iter()
                            .map(|it| (it.0.clone(), it.1 || is_open))
                            .collect(),
                        targets: self.targets(machine, &call, self.takes_below),
                        excluded: excluded.clone(),
                        at: call.call,
                    });
                    None
                }
                _ => {
                    if method.is_some()
                        || is_given(machine, &call, |id| receivers.contains_key(&id))
                    {
                        let reason = "what `configure` does with its consumer is not understood";
                        self.doubts.add_for_all(file, reason);
                    }
                    continue;
                }
            };
            receivers.insert(id, result);
        }
        found
    }

    /// Calls `configure` with a stand-in for the consumer. Gives that, and the calls that were logged.
    fn run(
        machine: &mut Machine<'db>,
        module: &Module<'db>,
    ) -> Option<(ForeignId, Vec<ForeignId>)> {
        let (classes, _) = lineage(machine, &module.class);
        let mut members = classes.iter().flat_map(|(class, _)| &class.members);
        members.find(|it| it.name == "configure" && !it.is_static)?;
        let instance = machine.call(&module.class, vec![Value::Unknown; MAX_INJECTED], &[]);
        let method = Value::Bound((machine.get(&instance, "configure"), instance).into());
        let (consumer, start) = (machine.stand_in(), machine.log.len());
        machine.call(&method, vec![Value::Foreign(consumer)], &[]);
        Some((consumer, machine.log.split_off(start)))
    }

    fn middleware(
        &mut self,
        machine: &mut Machine<'db>,
        call: &Site<'db>,
    ) -> Vec<(Option<Use>, bool)> {
        let all = items(machine, &call.arguments);
        if all.iter().any(|it| it.is_spread || matches!(it.value, Value::Unknown)) {
            let reason = "some middleware of `configure` could not be followed";
            self.doubts.add(machine.file_of(call.call), reason);
        }
        all.iter().map(|it| (name_of(machine, it), it.is_conditional)).collect()
    }

    fn targets(
        &mut self,
        machine: &mut Machine<'db>,
        call: &Site<'db>,
        below: Share,
    ) -> Vec<Target> {
        let mut found = Vec::new();
        for item in items(machine, &call.arguments) {
            let targets = match &item.value {
                Value::Class(..) => self.of_controller(machine, &item.value),
                route => self.of_path(machine, route, below),
            };
            let targets = targets.unwrap_or_else(|| {
                let reason = "a route that `configure` names is not understood";
                self.doubts.add(machine.file_of(call.call), reason);
                let mount = Mount::Url(Text::unknown());
                vec![Target { mount, method: None, takes_below: below, is_sure: false }]
            });
            let is_sure = !item.is_conditional;
            found.extend(
                targets.into_iter().map(|it| Target { is_sure: it.is_sure && is_sure, ..it }),
            );
        }
        found
    }

    fn of_path(
        &self,
        machine: &mut Machine<'db>,
        route: &Value<'db>,
        below: Share,
    ) -> Option<Vec<Target>> {
        let (path, method, version, takes_below) = match route {
            Value::Object(_) if has_only(machine, route, &["path", "method", "version"]) => {
                let (method, version) =
                    (machine.get(route, "method"), machine.get(route, "version"));
                let version = Some(version).filter(|it| !matches!(it, Value::Nothing));
                (machine.get(route, "path"), method_of(machine, &method)?, version, Share::None)
            }
            path => (path.clone(), None, None, below),
        };
        let path = machine.text(path).filter(|it| it.known().is_some())?;
        // Only the newer releases give the default version to a path that names none.
        let default = self.addressing.default_version().filter(|_| version.is_none());
        let mut found = Vec::new();
        for (version, is_sure) in
            [(version, true)].into_iter().chain(default.map(|it| (Some(it), false)))
        {
            for address in self.addressing.addresses(machine, &path, method, version) {
                let is_sure = is_sure && !address.is_by_header;
                found.push(Target { mount: Mount::Routed(address), method, takes_below, is_sure });
            }
        }
        Some(found)
    }

    /// A controller stands for the method and the path of each of its routes.
    fn of_controller(
        &mut self,
        machine: &mut Machine<'db>,
        class: &Value<'db>,
    ) -> Option<Vec<Target>> {
        let mut prefixes = Vec::new();
        for module in &self.modules.all {
            let listed = std::slice::from_ref(&module.controllers);
            if items(machine, listed).iter().any(|it| key(&it.value) == key(class)) {
                prefixes.push(self.modules.prefix_of(&module.class));
            }
        }
        prefixes.dedup();
        // Older releases know only one module of a controller.
        let has_one_home = prefixes.len() < 2;
        prefixes.extend(prefixes.is_empty().then(Text::default));
        let mut found = Vec::new();
        for prefix in &prefixes {
            for it in endpoints(machine, class, prefix, self.addressing, self.doubts)? {
                // Nest 11 joins `a/` and `b` to `a//b` here, which no request matches.
                let is_sure = has_one_home && !it.has_loose_prefix && !it.is_conditional;
                let (mount, method) = (Mount::Routed(it.address), it.method);
                found.push(Target { mount, method, takes_below: Share::None, is_sure });
            }
        }
        Some(found)
    }
}

/// Whether a call is given such a value, on its own or as an option.
fn is_given<'db>(
    machine: &mut Machine<'db>,
    call: &Site<'db>,
    is_it: impl Fn(ForeignId) -> bool,
) -> bool {
    let mut given: Vec<_> =
        items(machine, &call.arguments).into_iter().map(|it| it.value).collect();
    for object in given.clone() {
        given.extend(machine.properties(object).0.into_iter().map(|it| machine.force(it.1)));
    }
    given.iter().any(|it| matches!(it, Value::Foreign(id) if is_it(*id)))
}
