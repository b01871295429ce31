//! Calls that add a route.

use agentsmap_code::machine::{Argument, Lazy, Site, Text, Value};
use agentsmap_protocol::Method;

use super::state::Reader;
use crate::servers::paths;
use crate::servers::routers::{Handle, StepKind};

impl<'db> Reader<'_, 'db> {
    /// `None` if the call adds no route, as Express's `get("port")` does not.
    pub fn route(
        &mut self,
        handle: &Handle,
        methods: Option<Vec<Method>>,
        arguments: &[Argument<'db>],
        site: &Site<'db>,
    ) -> Option<()> {
        let first = arguments.first()?;
        let (paths, rest) = match &handle.paths {
            Some(paths) => (paths.clone(), arguments),
            None if self.description.repeats_paths && self.is_function(&first.value) => {
                (self.routers.all[handle.router].last_paths.clone(), arguments)
            }
            None => (
                self.paths(first.value.clone()),
                Some(&arguments[1..]).filter(|rest| !rest.is_empty())?,
            ),
        };
        self.routers.all[handle.router].last_paths.clone_from(&paths);
        let (options, functions): (Vec<_>, Vec<_>) =
            self.flattened(rest).into_iter().partition(|it| {
                matches!(it.value, Value::Object(_))
                    && !self.description.middleware_options.is_empty()
            });
        let mut chain: Vec<_> =
            options.iter().flat_map(|it| self.middleware_in(&it.value)).collect();
        let named = options.iter().find_map(|it| self.property(&it.value, "handler"));
        chain.extend(functions.into_iter().chain(named));
        let at = first.source.map_or(site.call, |source| self.machine.passed_from(source));
        let is_constrained = options.iter().any(|it| self.is_constrained(&it.value));
        self.add_routes(handle, (methods, paths, is_constrained), chain, (at, site));
        Some(())
    }

    pub fn described_route(&mut self, handle: &Handle, site: &Site<'db>) {
        let Some(first) = site.arguments.first() else { return };
        // `createRoute` gives back what it is given.
        let made = self
            .machine
            .foreign_call(&first.value)
            .and_then(|(_, call)| call.arguments.first().cloned());
        let route = self.machine.force(made.map_or(first.value.clone(), |it| it.value));
        let (method, url) = (self.machine.get(&route, "method"), self.machine.get(&route, "url"));
        let path =
            if matches!(url, Value::Nothing) { self.machine.get(&route, "path") } else { url };
        let paths = self.paths(path).iter().map(paths::of_openapi).collect();
        let mut chain = self.middleware_in(&route);
        chain.extend(site.arguments.get(1).cloned().or_else(|| self.property(&route, "handler")));
        let (methods, at) = (self.methods(method), first.source.unwrap_or(site.call));
        let is_constrained = self.is_constrained(&route);
        self.add_routes(handle, (methods, paths, is_constrained), chain, (at, site));
    }

    fn is_constrained(&mut self, options: &Value<'db>) -> bool {
        self.description.constraint_option.is_some_and(|key| self.property(options, key).is_some())
    }

    fn add_routes(
        &mut self,
        handle: &Handle,
        (methods, paths, is_constrained): (Option<Vec<Method>>, Vec<Text>, bool),
        mut middleware: Vec<Argument<'db>>,
        (at, site): (Lazy<'db>, &Site<'db>),
    ) {
        let handler = middleware.pop();
        for path in paths {
            let kind = StepKind::Route {
                methods: methods.clone(),
                middleware: middleware.clone(),
                handler: handler.clone(),
                is_constrained,
            };
            self.add_step(handle, kind, &path, at, site);
        }
    }
}
