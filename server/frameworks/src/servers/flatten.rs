//! From routers to routes with their full URLs.

use std::ops::Range;

use agentsmap_code::machine::{Argument, Machine, Text, Value};
use agentsmap_code::usage::{Usage, Use};
use rustc_hash::FxHashSet;

use super::description::{Coverage, Description, Order};
use super::paths::{join, urls};
use super::routers::{Routers, Step, StepKind};
use super::scope::Scope;
use super::table::{Declared, Runs, Table};

const MAX_ROUTES: usize = 20_000;

/// What lies between a server's root and one of its routers.
#[derive(Clone, Default)]
struct Way {
    prefix: Text,
    is_conditional: bool,
    layers: Vec<Layer>,
    routers: Vec<usize>,
    /// How many routes the table had before this server's.
    first_route: usize,
}

/// Middleware that wraps the later routes in its scope.
#[derive(Clone)]
struct Layer {
    scope: Scope,
    /// `None` if it has no name, or may not be there. A route's wrappers are then not all known.
    used: Option<Use>,
    /// The table's rows for it, if it was added as a route, as by `all("/api/*", auth)`.
    rows: Range<usize>,
}

pub(super) struct Flattener<'a, 'db> {
    pub machine: &'a mut Machine<'db>,
    pub description: &'static Description,
    pub routers: &'a Routers<'db>,
    pub table: &'a mut Table,
    /// The rows that turned out to be the middleware of later routes.
    pub passed: FxHashSet<usize>,
}

impl<'db> Flattener<'_, 'db> {
    pub fn add_root(&mut self, router: usize, prefix: Text) {
        let first_route = self.table.declared.len();
        self.add_router(router, None, Way { prefix, first_route, ..Way::default() });
        let (passed, mut rows) = (std::mem::take(&mut self.passed), 0..);
        self.table.declared.retain(|_| rows.next().is_some_and(|row| !passed.contains(&row)));
    }

    /// Gives the layers that the router has added.
    fn add_router(&mut self, router: usize, count: Option<usize>, mut way: Way) -> Vec<Layer> {
        if way.routers.contains(&router)
            || self.table.declared.len() > MAX_ROUTES
            || self.machine.descend(|_| ()).is_none()
        {
            return Vec::new();
        }
        let inherited = way.layers.len();
        way.routers.push(router);
        let routers = self.routers;
        let all = &routers.all[router].steps;
        let mut steps: Vec<&Step<'db>> = all[..count.unwrap_or(all.len())].iter().collect();
        let has_routes = |step: &Step<'_>| match step.kind {
            StepKind::Route { .. } => true,
            StepKind::Middleware { .. } => false,
            StepKind::Mount { router, .. } => routers.count_routes(router) > 0,
        };
        if self.description.coverage == Coverage::All {
            steps.sort_by_cached_key(|step| has_routes(step));
        }
        for step in steps {
            let (path, is_conditional) =
                (join(&way.prefix, &step.path), way.is_conditional || step.is_conditional);
            match &step.kind {
                StepKind::Route { .. } => self.add_route(&mut way, step, &path),
                StepKind::Mount { router, steps, .. } if has_routes(step) => {
                    let is_shared =
                        self.description.order == Order::FirstAdded && path.known().is_some();
                    // Each route is tested against each layer, so those of other routers stay out.
                    let layers =
                        way.layers.iter().filter(|it| it.scope.may_reach_below(&path.text));
                    let inner = Way {
                        layers: layers.cloned().collect(),
                        prefix: path,
                        is_conditional,
                        routers: way.routers.clone(),
                        first_route: way.first_route,
                    };
                    let layers = self.add_router(*router, *steps, inner);
                    // A request that the inner router does not answer has still passed its middleware.
                    way.layers.extend(
                        layers.into_iter().filter(|_| is_shared).map(|it| Layer {
                            used: it.used.filter(|_| !step.is_conditional),
                            ..it
                        }),
                    );
                }
                StepKind::Mount { source: function, .. } => {
                    function
                        .iter()
                        .for_each(|it| self.add_middleware(&mut way, it, None, step, &path));
                }
                StepKind::Middleware { function, plugin } => {
                    self.add_middleware(&mut way, function, plugin.clone(), step, &path)
                }
            }
        }
        way.layers.split_off(inherited)
    }

    fn add_route(&mut self, way: &mut Way, step: &Step<'db>, path: &Text) {
        let StepKind::Route { methods, middleware, handler, is_constrained } = &step.kind else {
            return;
        };
        let (usage, parameters) = self.usage(way, path, middleware, handler.as_ref());
        let takes_next = parameters.map(|count| count >= self.description.next_position);
        let declared = Declared {
            is_conditional: way.is_conditional || step.is_conditional,
            is_final: takes_next == Some(false),
            is_constrained: *is_constrained,
            server: self.table.servers.len(),
            ..Declared::new(self.machine.place(step.at), usage, path)
        };
        let start = self.table.declared.len();
        self.table.add(&declared, path, methods.as_deref(), self.description.is_strict);
        if takes_next == Some(true) && methods.as_ref().is_some_and(Vec::is_empty) {
            let (scope, rows) = (self.scope(step, path, false), start..self.table.declared.len());
            for function in middleware.iter().chain(handler) {
                let used = function.source.and_then(|it| self.machine.use_of(it));
                let used = used.filter(|_| !step.is_conditional);
                way.layers.push(Layer { scope: scope.clone(), used, rows: rows.clone() });
            }
        }
    }

    /// What runs for the whole app is listed once. Anything narrower is a wrapper of the routes below it.
    fn add_middleware(
        &mut self,
        way: &mut Way,
        function: &Argument<'db>,
        plugin: Option<Use>,
        step: &Step<'db>,
        path: &Text,
    ) {
        let is_error_handler =
            matches!(&function.value, Value::Function(it, _) if it.parameters.len() == 4);
        if is_error_handler {
            return;
        }
        let used = plugin.or_else(|| self.machine.use_of(function.source?));
        let is_prefix =
            !self.description.has_exact_middleware || matches!(step.kind, StepKind::Mount { .. });
        let own_path = step.path.text.trim_start_matches('/');
        let is_root = way.routers.len() == 1;
        let has_all_paths =
            is_root && (own_path.starts_with('*') || own_path.is_empty() && is_prefix);
        let is_late = has_all_paths
            && self.description.coverage == Coverage::Later
            && (way.first_route..self.table.declared.len())
                .any(|row| !way.layers.iter().any(|it| it.rows.contains(&row)));
        // A late parser or logger from a package would be a wrapper of nearly every route.
        let is_own = used.as_ref().is_some_and(|it| it.definition.file().is_some());
        let scope = self.scope(step, path, is_prefix);
        if is_root {
            let paths = if has_all_paths { Vec::new() } else { scope.patterns.clone() };
            let runs = Runs { paths, is_conditional: step.is_conditional, is_late };
            self.table.add_middleware(self.machine, used.clone(), step.at, runs);
        }
        if !has_all_paths || is_late && is_own {
            let used = used.filter(|_| !step.is_conditional);
            way.layers.push(Layer { scope, used, rows: 0..0 });
        }
    }

    fn scope(&self, step: &Step<'db>, path: &Text, is_prefix: bool) -> Scope {
        // A router sees its own prefix as `/`, which a lone `*` matches.
        let is_lone = step.path.text.trim_start_matches('/') == "*";
        Scope {
            patterns: urls(&path.text, false).into_iter().map(|it| it.0).collect(),
            is_prefix,
            star_takes_parent: is_lone || self.description.has_exact_middleware,
        }
    }

    /// Also gives the number of the handler's parameters, if it is known.
    fn usage(
        &mut self,
        way: &Way,
        path: &Text,
        middleware: &[Argument<'db>],
        handler: Option<&Argument<'db>>,
    ) -> (Usage, Option<usize>) {
        let spellings = urls(&path.text, false);
        let applies = |layer: &&Layer| spellings.iter().all(|(url, _)| layer.scope.covers(url));
        let above: Vec<&Layer> = way.layers.iter().filter(applies).collect();
        self.passed.extend(above.iter().flat_map(|layer| layer.rows.clone()));
        let mut wrappers: Vec<Use> = above.iter().filter_map(|it| it.used.clone()).collect();
        wrappers.extend(middleware.iter().filter_map(|it| self.machine.use_of(it.source?)));
        let (mut usage, parameters) = handler
            .and_then(|it| it.source)
            .map(|it| self.machine.usage_of(it))
            .unwrap_or_default();
        usage.wrappers.splice(..0, wrappers);
        usage.wrappers.dedup_by(|a, b| a.name == b.name);
        usage.is_whole &= above.iter().all(|layer| layer.used.is_some());
        (usage, parameters)
    }
}
