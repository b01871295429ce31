//! Calls that put a router, a plugin or a group inside another router.

use agentsmap_code::definition::Home;
use agentsmap_code::machine::{Argument, Site, Text, Value};
use agentsmap_code::usage::Use;

use super::state::Reader;
use crate::servers::routers::{Handle, Router, StepKind};
use crate::servers::{autoload, paths};

impl<'db> Reader<'_, 'db> {
    pub fn use_all(&mut self, handle: &Handle, site: &Site<'db>, must_mount: bool) {
        let Some(first) = site.arguments.first() else { return };
        let leads = self.flattened(&site.arguments[..1]).first().map(|it| it.value.clone());
        let is_path = |it: &Value<'_>| matches!(it, Value::Text(_) | Value::Env(_));
        let has_path = match leads {
            Some(lead) if lead.options().iter().any(is_path) => true,
            // What is not known may be a path, and to drop it would give wrong URLs.
            Some(lead) => site.arguments.len() > 1 && !self.is_function(&lead),
            None => false,
        };
        let prefixes = match has_path {
            true => self.paths(first.value.clone()),
            false if self.description.has_exact_middleware && !must_mount => vec![Text::of("*")],
            false => vec![Text::default()],
        };
        let arguments = self.flattened(&site.arguments[usize::from(has_path)..]);
        for (prefix, argument) in
            prefixes.iter().flat_map(|it| arguments.iter().map(move |argument| (it, argument)))
        {
            for option in argument.value.options() {
                // `use(import("./a"))` takes the module's default export.
                let option = if let Value::Module(_) = option {
                    self.machine.get(option, "default")
                } else {
                    option.clone()
                };
                let is_conditional = argument.value.options().len() > 1;
                match (self.handle_of(&option), &option) {
                    (Some(inner), _) => {
                        self.mount(handle, prefix, inner.router, Some(argument.clone()), site)
                    }
                    (None, Value::Nothing) => continue,
                    (None, Value::Function(..)) if self.description.uses_plugins => {
                        let result = self.run_plugin(&option, handle.clone(), Value::Nothing);
                        match self.handle_of(&result).filter(|it| it.router != handle.router) {
                            Some(inner) => self.mount(
                                handle,
                                prefix,
                                inner.router,
                                Some(argument.clone()),
                                site,
                            ),
                            None => continue,
                        }
                    }
                    (None, _) => {
                        self.routers.has_lost_mount |= matches!(option, Value::Unknown);
                        self.routers.has_opaque_mount |= must_mount;
                        if must_mount {
                            continue;
                        }
                        self.middleware(handle, prefix.clone(), argument.clone(), site);
                    }
                }
                if let Some(step) = self.routers.all[handle.router].steps.last_mut() {
                    step.is_conditional |= is_conditional || first.value.options().len() > 1;
                }
            }
        }
    }

    pub fn register(
        &mut self,
        handle: &Handle,
        plugin: &Argument<'db>,
        options: Value<'db>,
        site: &Site<'db>,
    ) {
        let mut function = self.machine.force(plugin.value.clone());
        if matches!(function, Value::Module(_)) {
            function = self.machine.get(&function, "default");
        }
        let package = if let Value::Foreign(id) = &function {
            self.machine.foreign(*id).package.clone()
        } else {
            "".into()
        };
        let wrapped = self
            .machine
            .foreign_call(&function)
            .filter(|_| self.description.unscoped.contains(&&*package));
        // In `export default fp(…)`, the only name is that of the marker.
        let is_marker =
            |it: &Use| matches!(&it.definition.home, Home::Package(own) if **own == *package);
        let name = plugin.source.and_then(|it| self.machine.use_of(it)).filter(|it| !is_marker(it));
        match (wrapped.and_then(|(_, call)| call.arguments.first().cloned()), &function) {
            (Some(inner), _) => {
                let (inner, steps) =
                    (self.machine.force(inner.value), self.routers.all[handle.router].steps.len());
                self.run_plugin(
                    &inner,
                    Handle { plugin: handle.plugin.clone().or(name), ..handle.clone() },
                    options,
                );
                let router = &mut self.routers.all[handle.router];
                let is_conditional = router.is_conditional(&site.conditions);
                router.steps[steps..]
                    .iter_mut()
                    .for_each(|step| step.is_conditional |= is_conditional);
            }
            (None, Value::Function(..) | Value::Bound(_)) => {
                let (prefix, scope) =
                    (self.prefix_in(options.clone()), self.routers.add(Router::default()));
                self.mount(handle, &prefix, scope.router, None, site);
                self.run_plugin(&function, scope, options);
            }
            (None, Value::Either(plugins)) => {
                for value in plugins.iter().filter(|it| !matches!(it, Value::Nothing)) {
                    self.register(
                        handle,
                        &Argument { value: value.clone(), ..*plugin },
                        options.clone(),
                        site,
                    );
                    let last = self.routers.all[handle.router].steps.last_mut();
                    last.into_iter().for_each(|step| step.is_conditional = true);
                }
            }
            (None, Value::Foreign(_)) if self.description.autoload.contains(&&*package) => {
                let prefix = self.prefix_in(options.clone());
                match autoload::plugins(self.machine, &options, site) {
                    Some(folder) => self.load_folder(handle, &prefix, &folder, site),
                    None => self.routers.has_lost_mount = true,
                }
            }
            (None, Value::Foreign(_)) => {
                self.middleware(handle, Text::default(), plugin.clone(), site)
            }
            (None, _) => self.routers.has_lost_mount = true,
        }
    }

    fn load_folder(
        &mut self,
        handle: &Handle,
        prefix: &Text,
        folder: &autoload::Folder<'db>,
        site: &Site<'db>,
    ) {
        for group in &folder.groups {
            // A folder's preludes apply to its own plugins alone.
            let scope = if group.preludes.is_empty() {
                handle.clone()
            } else {
                self.routers.add(Router::default())
            };
            if !group.preludes.is_empty() {
                self.mount(handle, &Text::default(), scope.router, None, site);
            }
            for prelude in &group.preludes {
                let prelude = self.machine.force(prelude.clone());
                let inner = self
                    .machine
                    .foreign_call(&prelude)
                    .and_then(|(_, call)| call.arguments.first().cloned());
                let prelude = inner.map_or(prelude, |it| self.machine.force(it.value));
                self.run_plugin(&prelude, scope.clone(), Value::Nothing);
            }
            for (own, plugin) in &group.plugins {
                let options =
                    self.machine.object_with("prefix", Value::Text(paths::join(prefix, own)));
                self.register(&scope, &Argument::from(plugin.clone()), options, site);
            }
        }
    }

    pub fn group(&mut self, handle: &Handle, site: &Site<'db>) {
        let (mut prefix, mut middleware, mut callback) = (Text::default(), Vec::new(), None);
        for (at, Argument { value, .. }) in site.arguments.iter().enumerate() {
            match value {
                Value::Function(..) => callback = Some(value.clone()),
                Value::Object(_) => middleware.extend(self.middleware_in(value)),
                _ if at == 0 && site.arguments.len() > 1 => prefix = self.one_path(value.clone()),
                _ => {}
            }
        }
        let scope =
            if callback.is_some() { self.routers.add(Router::default()) } else { handle.clone() };
        middleware.into_iter().for_each(|it| self.middleware(&scope, Text::default(), it, site));
        if let Some(callback) = callback {
            self.routers.all[scope.router]
                .steps
                .iter_mut()
                .for_each(|it| it.is_conditional = false);
            self.run_plugin(&callback, scope.clone(), Value::Nothing);
            self.mount(handle, &prefix, scope.router, None, site);
        }
    }

    fn mount(
        &mut self,
        handle: &Handle,
        prefix: &Text,
        router: usize,
        source: Option<Argument<'db>>,
        site: &Site<'db>,
    ) {
        self.routers.all[router].is_mounted = true;
        let steps = self.description.mounts_copy.then(|| self.routers.all[router].steps.len());
        self.add_step(handle, StepKind::Mount { router, steps, source }, prefix, site.call, site);
    }

    /// Calls a plugin with a stand-in for `handle`, and reads what it does. Gives what it returns.
    pub fn run_plugin(
        &mut self,
        plugin: &Value<'db>,
        handle: Handle,
        options: Value<'db>,
    ) -> Value<'db> {
        let (instance, start) = (self.machine.stand_in(), self.machine.log.len());
        let conditions = self.routers.all[handle.router].conditions.clone();
        self.routers.handles.insert(instance, handle);
        let result =
            self.machine.call(plugin, vec![Value::Foreign(instance), options], &conditions);
        const MAX_NESTING: usize = 32;
        if self.routers.nesting < MAX_NESTING {
            self.routers.nesting += 1;
            self.read_from(start);
            self.routers.nesting -= 1;
        }
        self.machine.log.truncate(start);
        result
    }
}
