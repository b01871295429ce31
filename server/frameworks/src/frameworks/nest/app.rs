//! Puts an app's modules, set-up and middleware together as a table of routes.

use agentsmap_code::machine::{Machine, Site};
use agentsmap_code::usage::Use;

use super::bindings::{Binding, Mount};
use super::consumer::Consumer;
use super::controllers::{Endpoint, endpoints};
use super::doubts::Doubts;
use super::modules::Modules;
use super::patterns::Share;
use super::providers::{Global, globals};
use super::setup::{Precedence, Setup};
use super::values::{items, quoted};
use crate::routing::Pattern;
use crate::servers::{Declared, Router, Runs, Table, urls};

pub(super) fn add<'db>(
    machine: &mut Machine<'db>,
    app: &Router<'db>,
    created: &Site<'db>,
    table: &mut Table,
) {
    let mut doubts = Doubts::default();
    let modules = Modules::of(machine, created, &mut doubts);
    let mut setup = Setup::of(machine, (app, created), &modules, &mut doubts);
    let mut all = handlers(machine, &modules, &setup, &mut doubts);

    let mut bindings = std::mem::take(&mut setup.middleware);
    bindings.iter().for_each(|it| list(machine, it, false, table));
    bindings.retain(|it| !it.targets.is_empty());
    for binding in configured(machine, &modules, &setup, &mut doubts) {
        // What runs for the whole app is listed once, and is no handler's wrapper.
        if binding.is_app_wide() && all.iter().all(|it| binding.share(it) == Share::All) {
            list(machine, &binding, doubts.has_bypass, table);
        } else {
            bindings.push(binding);
        }
    }
    let provided = modules.all.iter().flat_map(|it| globals(machine, it, &mut doubts));
    let mut globals: Vec<_> = provided.chain(setup.globals).collect();
    globals.sort_by_key(|it| !it.is_guard);
    for Global { used, at, is_conditional, .. } in &globals {
        let runs =
            Runs { is_conditional: *is_conditional, is_late: doubts.has_bypass, ..Runs::default() };
        table.add_middleware(machine, used.clone(), *at, runs);
    }

    let start = table.declared.len();
    for endpoint in &mut all {
        wrap(endpoint, &bindings, &globals);
        endpoint.usage.is_doubted |= doubts.touch_all;
        if endpoint.address.url.known().is_none() {
            let is_own = endpoint.address.path.known().is_none();
            let file = if is_own { endpoint.place.file } else { machine.file_of(created.call) };
            doubts.add(file, "a part of a URL is not known");
        }
        declare(endpoint, setup.precedence, table);
    }
    if setup.precedence == Precedence::MostSpecific {
        table.declared[start..].sort_by_cached_key(|it| Pattern::parse(&it.url, "").rank());
    }
    for (file, reason) in doubts.reasons {
        table.doubt(file, reason);
    }
}

fn handlers<'db>(
    machine: &mut Machine<'db>,
    modules: &Modules<'db>,
    setup: &Setup<'db>,
    doubts: &mut Doubts,
) -> Vec<Endpoint> {
    let mut all = Vec::new();
    for module in &modules.all {
        let prefix = modules.prefix_of(&module.class);
        for class in items(machine, std::slice::from_ref(&module.controllers)) {
            let found = endpoints(machine, &class.value, &prefix, &setup.addressing, doubts);
            if found.is_none() {
                let name = quoted(machine, class.source);
                doubts
                    .add(module.file, format!("the controller from {name} could not be followed"));
            }
            all.extend(found.into_iter().flatten().map(|it| Endpoint {
                is_conditional: it.is_conditional || module.is_conditional || class.is_conditional,
                may_pass_on: it.may_pass_on || !module.has_sure_place,
                ..it
            }));
        }
    }
    // A controller that is listed twice is conditional only if it is so both times.
    let identity = |it: &Endpoint| (it.place.clone(), it.address.url.text.clone());
    let sure: Vec<_> = all.iter().filter(|it| !it.is_conditional).map(identity).collect();
    all.retain(|it| !it.is_conditional || !sure.contains(&identity(it)));
    all
}

fn configured<'db>(
    machine: &mut Machine<'db>,
    modules: &Modules<'db>,
    setup: &Setup<'db>,
    doubts: &mut Doubts,
) -> Vec<Binding<'db>> {
    // Fastify's adapter matches a whole path in some releases, and its start in others.
    let takes_below = if setup.is_on_express { Share::All } else { Share::Some };
    let mut consumer = Consumer { modules, addressing: &setup.addressing, takes_below, doubts };
    let classes = modules.all.iter().filter(|it| !it.is_dynamic);
    classes.flat_map(|it| consumer.bindings(machine, it)).collect()
}

fn list<'db>(machine: &Machine<'db>, binding: &Binding<'db>, is_late: bool, table: &mut Table) {
    let patterns = binding.targets.iter().filter_map(|it| match &it.mount {
        Mount::Url(pattern) => Some(urls(&pattern.text, false)),
        Mount::Routed(_) => None,
    });
    let paths: Vec<String> = patterns.flatten().map(|it| it.0).collect();
    for (used, is_conditional) in &binding.middleware {
        let runs = Runs { paths: paths.clone(), is_conditional: *is_conditional, is_late };
        table.add_middleware(machine, used.clone(), binding.at, runs);
    }
}

/// Middleware runs before any guard.
fn wrap(endpoint: &mut Endpoint, bindings: &[Binding<'_>], globals: &[Global<'_>]) {
    let (mut sure, mut maybe) = (Vec::new(), Vec::new());
    for binding in bindings {
        let share = binding.share(endpoint);
        for (used, is_conditional) in binding.middleware.iter().filter(|_| share != Share::None) {
            endpoint.usage.is_whole &= used.is_some();
            let is_sure = share == Share::All && !is_conditional;
            if is_sure { &mut sure } else { &mut maybe }.extend(used.clone());
        }
    }
    let open = globals.iter().filter(|it| it.is_guard && it.is_conditional);
    maybe.extend(open.filter_map(|it| it.used.clone()));

    let (usage, mut names) = (&mut endpoint.usage, Vec::new());
    let mut is_new = |it: &Use| {
        !names.contains(&it.name) && {
            names.push(it.name.clone());
            true
        }
    };
    usage.wrappers = sure.into_iter().chain(usage.wrappers.drain(..)).filter(&mut is_new).collect();
    usage.maybe = maybe.into_iter().chain(usage.maybe.drain(..)).filter(&mut is_new).collect();
}

fn declare(endpoint: &Endpoint, precedence: Precedence, table: &mut Table) {
    let url = &endpoint.address.url;
    let is_constrained = endpoint.has_host || endpoint.address.is_by_header;
    let is_open = endpoint.may_pass_on || endpoint.usage.is_doubted;
    let declared = Declared {
        is_conditional: endpoint.is_conditional,
        is_final: precedence != Precedence::Unknown && !is_open && !is_constrained,
        is_constrained,
        server: table.servers.len(),
        ..Declared::new(endpoint.place.clone(), endpoint.usage.clone(), url)
    };
    table.add(&declared, url, Some(endpoint.method.as_slice()), false);
}
