//! From routers to routes with their full URLs.

use agentsmap_code::machine::{Argument, Machine, Text, Value};
use agentsmap_code::usage::{Usage, Use};

use super::description::{Description, Hooks};
use super::paths::{join, urls};
use super::routers::{Routers, Step, StepKind};
use super::table::{Declared, Table};

const MAX_ROUTES: usize = 20_000;

/// What lies between a server's root and one of its routers.
#[derive(Clone, Default)]
struct Way {
    prefix: Text,
    is_conditional: bool,
    /// Middleware, each with the path below which it applies.
    middleware: Vec<(String, Use)>,
    routers: Vec<usize>,
}

pub(super) struct Flattener<'a, 'db> {
    pub machine: &'a mut Machine<'db>,
    pub description: &'static Description,
    pub routers: &'a Routers<'db>,
    pub table: &'a mut Table,
}

impl<'db> Flattener<'_, 'db> {
    pub fn add_root(&mut self, router: usize, prefix: Text) {
        self.add_router(router, None, Way { prefix, ..Way::default() });
    }

    fn add_router(&mut self, router: usize, count: Option<usize>, mut way: Way) {
        if way.routers.contains(&router)
            || self.table.declared.len() > MAX_ROUTES
            || self.machine.descend(|_| ()).is_none()
        {
            return;
        }
        way.routers.push(router);
        let routers = self.routers;
        let all = &routers.all[router].steps;
        let mut steps: Vec<&Step<'db>> = all[..count.unwrap_or(all.len())].iter().collect();
        let has_routes = |step: &Step<'_>| match step.kind {
            StepKind::Route { .. } => true,
            StepKind::Middleware { .. } => false,
            StepKind::Mount { router, .. } => routers.count_routes(router) > 0,
        };
        if self.description.hooks == Hooks::All {
            steps.sort_by_cached_key(|step| has_routes(step));
        }
        for step in steps {
            let (path, is_conditional) =
                (join(&way.prefix, &step.path), way.is_conditional || step.is_conditional);
            match &step.kind {
                StepKind::Route { methods, middleware, handler } => {
                    let (usage, is_final) = self.usage(&way, &path, middleware, handler.as_ref());
                    let declared = Declared::new(self.machine.place(step.at), usage, &path);
                    let declared = Declared {
                        is_conditional,
                        is_final,
                        server: self.table.servers.len(),
                        ..declared
                    };
                    self.table.add(
                        &declared,
                        &path,
                        methods.as_deref(),
                        self.description.is_strict,
                    );
                }
                StepKind::Mount { router, steps, .. } if has_routes(step) => {
                    self.add_router(
                        *router,
                        *steps,
                        Way { prefix: path, is_conditional, ..way.clone() },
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
        let used = plugin.or_else(|| self.machine.use_of(function.source?));
        let scope =
            path.text.trim_end_matches(|it: char| it.is_alphanumeric() && path.text.contains('*'));
        let scope = scope.trim_end_matches(['*', '/']);
        let is_everywhere = way.routers.len() == 1
            && step.path.text.trim_start_matches('/').split('*').next() == Some("");
        let is_error_handler =
            matches!(&function.value, Value::Function(it, _) if it.parameters.len() == 4);
        if is_error_handler {
            return;
        } else if !is_everywhere {
            way.middleware.extend(used.clone().map(|used| (scope.to_owned(), used)));
        }
        if way.routers.len() == 1 {
            let matcher = if is_everywhere {
                Vec::new()
            } else {
                urls(&path.text, false).into_iter().map(|it| it.0).collect()
            };
            self.table.add_middleware(self.machine, used, step.at, Some(matcher));
        }
    }

    fn usage(
        &mut self,
        way: &Way,
        path: &Text,
        middleware: &[Argument<'db>],
        handler: Option<&Argument<'db>>,
    ) -> (Usage, bool) {
        let applies = |scope: &str| {
            let mut segments = path.text.split('/');
            scope
                .split('/')
                .all(|it| segments.next().is_some_and(|own| own == it || it.starts_with(':')))
        };
        let above =
            way.middleware.iter().filter(|(scope, _)| applies(scope)).map(|(_, used)| used.clone());
        let mut wrappers: Vec<Use> = above.collect();
        wrappers.extend(middleware.iter().filter_map(|it| self.machine.use_of(it.source?)));
        let (mut usage, parameters) = handler
            .and_then(|it| it.source)
            .map(|it| self.machine.usage_of(it))
            .unwrap_or_default();
        usage.wrappers.splice(..0, wrappers);
        usage.wrappers.dedup_by(|a, b| a.name == b.name);
        (usage, parameters.is_some_and(|count| count < self.description.next_position))
    }
}
