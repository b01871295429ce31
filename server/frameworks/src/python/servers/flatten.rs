//! From routers to a table of routes, each with its whole URL and all that wraps it.

use agentsmap_code::usage::{Handler, Usage};
use agentsmap_db::{Place, project};
use agentsmap_protocol::{self as protocol, Middleware};
use agentsmap_python::machine::{Branch, Text};
use rustc_hash::FxHashMap;

use super::dialect::Dialect;
use super::routers::{Entry, Guard, Kind, Route, Routers, Trust};
use crate::servers::{Declared, Table};

/// Routers that include each other many times over would take exponential time.
const MAX_VISITS: usize = 50_000;
const MAX_NESTING: usize = 32;

#[derive(Default, PartialEq)]
pub(super) struct Trace {
    pub table: Table,
    /// The URLs that are answered besides.
    pub unlisted: Vec<String>,
}

/// What a request has met on its way to a router.
#[derive(Clone, Default)]
struct Way<'a> {
    server: usize,
    prefix: Text,
    middleware: Vec<&'a Guard>,
    guards: Vec<&'a Guard>,
    /// The branches of the set-up that must have run.
    branches: Vec<Branch>,
    is_conditional: bool,
    trust: Trust,
    routers: Vec<usize>,
}

struct Walk<'a, 'db> {
    routers: &'a Routers<'db>,
    dialect: &'a Dialect,
    trace: Trace,
    /// The position of each row, by its URL, method and handler.
    rows: FxHashMap<(String, Option<protocol::Method>, Place), usize>,
    /// The prefixes below which this server has handed all requests on.
    taken: Vec<String>,
    visits: usize,
}

pub(super) fn flatten(mut routers: Routers<'_>, dialect: &Dialect) -> Trace {
    let trace = Trace { table: std::mem::take(&mut routers.table), unlisted: Vec::new() };
    let (routers, rows) = (&routers, FxHashMap::default());
    let mut walk = Walk { routers, dialect, trace, rows, taken: Vec::new(), visits: 0 };
    let has_routes = |it: &usize| {
        routers.all[*it].entries.iter().any(|it| matches!(it, Entry::Route(_) | Entry::Child(_)))
    };
    let tops = (0..routers.all.len()).filter(|it| !routers.all[*it].is_mounted);
    let (mut apps, loose): (Vec<usize>, Vec<usize>) =
        tops.partition(|it| routers.all[*it].kind == Kind::App);
    if apps.iter().any(has_routes) {
        apps.retain(has_routes);
    }
    // A factory that is called several times makes one server.
    let mut servers: Vec<&Place> = Vec::new();
    for app in apps.iter().map(|it| &routers.all[*it]) {
        servers.extend((!servers.contains(&&app.place)).then_some(&app.place));
    }
    for &app in &apps {
        let router = &routers.all[app];
        let server = servers.iter().position(|it| **it == router.place).unwrap_or_default();
        // Middleware is listed for the whole app only if there is one server.
        let middleware = router.middleware.iter().filter(|_| servers.len() > 1).collect();
        walk.taken.clear();
        walk.enter(app, &Way { server, middleware, ..Way::default() }, usize::MAX);
    }
    if servers.len() == 1 {
        walk.list_middleware(&apps);
    }
    for router in loose.into_iter().filter(has_routes).filter(|_| !apps.is_empty()) {
        let reason = "no app was seen to mount its router".to_owned();
        walk.trace.table.doubt(routers.all[router].place.file, reason);
        if routers.has_lost_mount {
            walk.enter(
                router,
                &Way { prefix: Text::gap(), trust: Trust::Doubted, ..Way::default() },
                usize::MAX,
            );
        }
    }
    walk.trace.table.servers = servers.iter().map(|it| it.file).collect();
    walk.trace
}

impl<'a> Walk<'a, '_> {
    fn enter(&mut self, index: usize, outer: &Way<'a>, sure_entries: usize) {
        let router = &self.routers.all[index];
        if outer.routers.contains(&index)
            || outer.routers.len() > MAX_NESTING
            || self.visits > MAX_VISITS
        {
            let reason = "its routers are nested too deeply to follow".to_owned();
            return self.trace.table.doubt(router.place.file, reason);
        }
        let mut way = outer.clone();
        way.routers.push(index);
        way.branches.push(router.branch);
        way.guards.extend(&router.guards);
        way.trust = way.trust.max(router.trust);
        for (position, entry) in router.entries.iter().enumerate() {
            self.visits += 1;
            way.is_conditional |= position >= sure_entries;
            match entry {
                Entry::Route(route) => self.add(route, &way, router.is_constrained),
                Entry::Unlisted(path) => {
                    self.trace.unlisted.push(self.url(&self.joined(&way, path)).0)
                }
                Entry::Handover(prefix) => {
                    let url = self.url(&self.joined(&way, prefix)).0;
                    self.trace.unlisted.push(format!("{}/*?", url.trim_end_matches('/')));
                    self.taken.push(format!("{}/", url.trim_end_matches('/')));
                }
                Entry::Child(child) => {
                    let mut inner = Way { prefix: self.joined(&way, &child.prefix), ..way.clone() };
                    if child.is_separate {
                        inner.guards.clear();
                        inner
                            .middleware
                            .extend(self.routers.all[child.router].middleware.iter().rev());
                    }
                    inner.guards.extend(&child.guards);
                    inner.branches.push(child.branch);
                    inner.is_conditional |= child.is_conditional;
                    inner.trust = inner.trust.max(child.trust);
                    self.enter(child.router, &inner, child.sure_entries);
                    if child.is_separate && !child.is_conditional {
                        self.taken
                            .push(format!("{}/", self.url(&inner.prefix).0.trim_end_matches('/')));
                    }
                }
            }
        }
    }

    fn add(&mut self, route: &Route, way: &Way<'a>, is_constrained: bool) {
        let (path, machine) = (self.joined(way, &route.path), &self.routers.machine);
        let (url, is_final) = self.url(&path);
        let branches = || way.branches.iter().chain([&route.branch]);
        let mut usage = route.usage.clone();
        usage.is_doubted |=
            way.trust > Trust::Sure || self.taken.iter().any(|it| url.starts_with(it));
        let of_routers = way.guards.iter().filter(|_| !route.skips_router_guards);
        for guard in way.middleware.iter().chain(of_routers).copied().chain(&route.guards) {
            let is_sure = !guard.is_conditional
                && way.trust < Trust::Void
                && branches().any(|it| machine.implies(*it, guard.branch));
            let list = if is_sure { &mut usage.wrappers } else { &mut usage.maybe };
            list.extend((!list.contains(&guard.used)).then(|| guard.used.clone()));
        }
        if !path.is_whole() {
            self.trace.table.note(route.place.file, "a part of a URL is not known".to_owned());
        }
        if usage.is_doubted && way.trust == Trust::Sure {
            self.trace
                .table
                .note(route.place.file, "not all that runs for a handler is known".to_owned());
        }
        let declared = Declared {
            url: String::new(),
            methods: None,
            handler: Handler {
                name: String::new(),
                method: None,
                place: route.place.clone(),
                usage,
            },
            is_conditional: way.is_conditional
                || route.is_conditional
                || branches().any(|it| it.is_conditional()),
            defaults: path.defaults,
            server: way.server,
            is_final,
            is_constrained,
            takes_slash: false,
        };
        // A route with only methods that we have no name for has no row.
        let methods = route.methods.as_deref();
        for method in Declared::each_method(methods).into_iter().filter(|_| methods != Some(&[])) {
            let (row, all) = (
                declared.at(url.clone(), method, methods.is_some()),
                &mut self.trace.table.declared,
            );
            let position =
                *self.rows.entry((url.clone(), method, route.place.clone())).or_insert(all.len());
            match all.get_mut(position) {
                Some(earlier) => {
                    earlier.is_conditional &= row.is_conditional;
                    keep_common(&mut earlier.handler.usage, row.handler.usage);
                }
                None => all.push(row),
            }
        }
    }

    fn list_middleware(&mut self, apps: &[usize]) {
        let Routers { db, machine, all, .. } = self.routers;
        for guard in apps.iter().flat_map(|it| &all[*it].middleware) {
            let is_sure_in = |app: &usize| {
                let mut same = all[*app].middleware.iter().filter(|it| it.used == guard.used);
                all[*app].trust < Trust::Void
                    && same.any(|it| {
                        !it.is_conditional && machine.implies(all[*app].branch, it.branch)
                    })
            };
            let name = (!guard.used.is_inline()).then(|| guard.used.name.clone());
            let home = guard.used.definition.file().unwrap_or(guard.place.file);
            let middleware = Middleware {
                matcher: Some(Vec::new()),
                conditional: !apps.iter().all(is_sure_in),
                ..Middleware::new(name, project::relative(*db, home).clone())
            };
            let listed = &mut self.trace.table.middleware;
            if listed.iter().all(|it| it.0 != middleware) {
                listed.push((middleware, guard.place.clone()));
            }
        }
    }

    fn joined(&self, way: &Way<'_>, path: &Text) -> Text {
        let mut joined = way.prefix.with("");
        joined.push(&path.with((self.dialect.join)(&way.prefix.text, &path.text)));
        joined
    }

    /// The path as our URL, and whether each of its parameters takes every value.
    fn url(&self, path: &Text) -> (String, bool) {
        let [open, close] = self.dialect.brackets;
        let (mut url, mut rest, mut is_final) = (String::new(), path.text.as_str(), true);
        while let Some((before, (inside, after))) =
            rest.split_once(open).and_then(|it| Some((it.0, it.1.split_once(close)?)))
        {
            let (hole, takes_all) = (self.dialect.parameter)(inside);
            url.extend([before, &hole]);
            (rest, is_final) = (after, is_final && takes_all);
        }
        url.push_str(rest);
        while url.contains("\0\0") {
            url = url.replace("\0\0", "\0");
        }
        let slash = if url.starts_with(['/', Text::GAP]) { "" } else { "/" };
        (format!("{slash}{}", url.replace(Text::GAP, protocol::Route::UNKNOWN_PART)), is_final)
    }
}

/// One handler is reached in two ways, so only what both have is sure.
fn keep_common(usage: &mut Usage, other: Usage) {
    let (common, own): (Vec<_>, Vec<_>) =
        usage.wrappers.drain(..).partition(|it| other.wrappers.contains(it));
    for used in own.into_iter().chain(other.wrappers).chain(other.maybe) {
        usage
            .maybe
            .extend((!common.contains(&used) && !usage.maybe.contains(&used)).then_some(used));
    }
    usage.wrappers = common;
    usage.is_doubted |= other.is_doubted;
}
