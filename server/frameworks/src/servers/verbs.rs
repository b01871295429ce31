//! Reads the machine's log: which calls make a router, and what each call on one adds to it.

use std::rc::Rc;

use agentsmap_code::machine::{Argument, ForeignId, Lazy, Link, Machine, Site, Text, Value};
use agentsmap_db::workspace;
use agentsmap_protocol::Method;

use super::description::{Description, Verb};
use super::routers::{Handle, Router, Routers, Step, StepKind};
use super::{autoload, paths};

pub(super) struct Reader<'m, 'db> {
    pub machine: &'m mut Machine<'db>,
    pub description: &'static Description,
    pub routers: Routers<'db>,
}

impl<'db> Reader<'_, 'db> {
    /// Reads, and takes out of the log, each call from the `start`th on.
    pub fn read_from(&mut self, start: usize) {
        while self.machine.log.len() > start {
            for id in self.machine.log.split_off(start) {
                self.read(id);
            }
        }
    }

    pub fn handle_of(&self, value: &Value<'db>) -> Option<Handle> {
        let Value::Foreign(id) = value else { return None };
        self.routers.handles.get(id).cloned()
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

    fn read(&mut self, id: ForeignId) {
        let Link::Call(callee, site) = self.machine.foreign(id).link.clone() else { return };
        let method = match &self.machine.foreign(callee).link {
            Link::Member(object, name) => {
                self.routers.handles.get(object).cloned().zip(Some(name.clone()))
            }
            _ => None,
        };
        let handle = match method {
            Some((handle, name)) => self.apply(handle, &name, &site),
            None => self.make(callee, &site),
        };
        self.routers.handles.extend(handle.map(|handle| (id, handle)));
    }

    fn make(&mut self, callee: ForeignId, site: &Rc<Site<'db>>) -> Option<Handle> {
        let package = workspace::split_specifier(&self.machine.foreign(callee).package).0;
        let path = self.machine.path_of(callee);
        let maker =
            self.description.makers.iter().find(|it| it.package == package && it.path == path);
        let Some(can_serve) = maker.map(|maker| maker.can_serve) else {
            site.arguments.iter().for_each(|argument| self.hand_over(argument.value.clone(), 1));
            return None;
        };
        let router = Router {
            origin: Some(site.clone()),
            conditions: site.conditions.clone(),
            can_serve,
            ..Router::default()
        };
        let mut handle = self.routers.add(router);
        if self.description.has_prefix_option {
            handle.base = self
                .prefix_in(site.arguments.first().map_or(Value::Nothing, |it| it.value.clone()));
        }
        Some(handle)
    }

    /// A router that is given to a package, as in `createServer(app)` or `serve({ fetch: app.fetch })`, is
    /// served by it.
    pub fn hand_over(&mut self, value: Value<'db>, levels: usize) {
        let value = self.machine.force(value);
        let whole = match &value {
            Value::Foreign(id) if let Link::Member(object, _) = self.machine.foreign(*id).link => {
                Value::Foreign(object)
            }
            Value::Object(_) if levels > 0 => {
                let (properties, _) = self.machine.properties(value);
                return properties.into_iter().for_each(|(_, it)| self.hand_over(it, levels - 1));
            }
            _ => value,
        };
        if let Some(handle) = self.handle_of(&whole) {
            self.routers.all[handle.router].is_served = true;
        }
    }

    /// Gives the handle that the call returns.
    fn apply(&mut self, handle: Handle, name: &Rc<str>, site: &Rc<Site<'db>>) -> Option<Handle> {
        let arguments = &site.arguments[..];
        let value = |at: usize| arguments.get(at).map_or(Value::Nothing, |it| it.value.clone());
        let method =
            Method::named(&name.to_uppercase()).filter(|_| name.chars().all(char::is_lowercase));
        let verb =
            self.description.verbs.iter().find(|(known, _)| **known == **name).map(|it| it.1);
        match (method, verb) {
            // NestJS's `get` gives a provider.
            (Some(_), _) if self.description.extend.is_some() => return None,
            (Some(method), _) => self.route(&handle, Some(vec![method]), arguments, site)?,
            (_, Some(Verb::AnyMethod)) => self.route(&handle, Some(Vec::new()), arguments, site)?,
            (_, Some(Verb::MethodsFirst)) => {
                let methods = self.methods(value(0));
                self.route(&handle, methods, arguments.get(1..)?, site)?;
            }
            (_, Some(Verb::Document)) => {
                self.route(&handle, Some(vec![Method::Get]), arguments, site)?
            }
            (_, Some(Verb::Described)) => self.described_route(&handle, site),
            (_, Some(Verb::Path)) => {
                return Some(Handle { paths: Some(self.paths(value(0))), ..handle });
            }
            (_, Some(Verb::Base)) => {
                let base = paths::join(&handle.base, &self.one_path(value(0)));
                return Some(Handle { base, ..handle });
            }
            (_, Some(Verb::Use | Verb::Mount)) => {
                self.use_all(&handle, site, verb == Some(Verb::Mount))
            }
            (_, Some(Verb::Plugin)) => self.register(&handle, arguments.first()?, value(1), site),
            (_, Some(Verb::Group)) => self.group(&handle, site),
            (_, Some(Verb::Hook)) => {
                self.middleware(&handle, Text::default(), arguments.last()?.clone(), site)
            }
            (_, Some(Verb::NamedHook)) => {
                let name = self.machine.text(value(0));
                if name.is_some_and(|name| {
                    self.description.middleware_options.contains(&name.text.as_str())
                }) {
                    self.middleware(&handle, Text::default(), arguments.get(1)?.clone(), site);
                }
            }
            (_, Some(Verb::Opaque)) => self.routers.has_opaque_mount = true,
            (_, Some(Verb::Listen)) => self.routers.all[handle.router].is_served = true,
            _ => self.routers.all[handle.router].other_calls.push((name.clone(), site.clone())),
        }
        Some(handle)
    }

    /// `None` if the call adds no route, as Express's `get("port")` does not.
    fn route(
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
        self.add_routes(handle, (methods, paths), chain, (at, site));
        Some(())
    }

    fn described_route(&mut self, handle: &Handle, site: &Site<'db>) {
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
        self.add_routes(handle, (methods, paths), chain, (at, site));
    }

    fn add_routes(
        &mut self,
        handle: &Handle,
        (methods, paths): (Option<Vec<Method>>, Vec<Text>),
        mut middleware: Vec<Argument<'db>>,
        (at, site): (Lazy<'db>, &Site<'db>),
    ) {
        let handler = middleware.pop();
        for path in paths {
            let kind = StepKind::Route {
                methods: methods.clone(),
                middleware: middleware.clone(),
                handler: handler.clone(),
            };
            self.add_step(handle, kind, &path, at, site);
        }
    }

    fn use_all(&mut self, handle: &Handle, site: &Site<'db>, must_mount: bool) {
        let Some(first) = site.arguments.first() else { return };
        let leads = self.flattened(&site.arguments[..1]).first().map(|it| it.value.clone());
        let is_path = |it: &Value<'_>| matches!(it, Value::Text(_) | Value::Env(_));
        let has_path = match leads {
            Some(lead) if lead.options().iter().any(is_path) => true,
            // What is not known may be a path, and to drop it would give wrong URLs.
            Some(lead) => site.arguments.len() > 1 && !self.is_function(&lead),
            None => false,
        };
        let prefixes =
            if has_path { self.paths(first.value.clone()) } else { vec![Text::default()] };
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
        let name = plugin.source.and_then(|source| self.machine.use_of(source));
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
            // A folder's hooks apply to its own plugins alone.
            let scope = if group.hooks.is_empty() {
                handle.clone()
            } else {
                self.routers.add(Router::default())
            };
            if !group.hooks.is_empty() {
                self.mount(handle, &Text::default(), scope.router, None, site);
            }
            for hook in &group.hooks {
                let hook = self.machine.force(hook.clone());
                let inner = self
                    .machine
                    .foreign_call(&hook)
                    .and_then(|(_, call)| call.arguments.first().cloned());
                let hook = inner.map_or(hook, |it| self.machine.force(it.value));
                self.run_plugin(&hook, scope.clone(), Value::Nothing);
            }
            for (own, plugin) in &group.plugins {
                let options =
                    self.machine.object_with("prefix", Value::Text(paths::join(prefix, own)));
                self.register(&scope, &Argument::from(plugin.clone()), options, site);
            }
        }
    }

    fn group(&mut self, handle: &Handle, site: &Site<'db>) {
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

    fn middleware(
        &mut self,
        handle: &Handle,
        path: Text,
        function: Argument<'db>,
        site: &Site<'db>,
    ) {
        let at = function.source.unwrap_or(site.call);
        self.add_step(
            handle,
            StepKind::Middleware { function, plugin: handle.plugin.clone() },
            &path,
            at,
            site,
        );
    }

    fn add_step(
        &mut self,
        handle: &Handle,
        kind: StepKind<'db>,
        path: &Text,
        at: Lazy<'db>,
        site: &Site<'db>,
    ) {
        let router = &mut self.routers.all[handle.router];
        let (path, is_conditional) =
            (paths::join(&handle.base, path), router.is_conditional(&site.conditions));
        let last_conditions =
            std::mem::replace(&mut router.last_conditions, site.conditions.clone());
        // A route that both branches of an `if` add is there either way.
        if let Some(shared) = self.machine.either_way(&last_conditions, &site.conditions) {
            let is_conditional = router.is_conditional(&shared);
            if let Some(last) = router.steps.last_mut().filter(|last| last.path == path)
                && let (StepKind::Route { methods: a, .. }, StepKind::Route { methods: b, .. }) =
                    (&last.kind, &kind)
                && a == b
            {
                return last.is_conditional = is_conditional;
            }
        }
        router.steps.push(Step { kind, path, is_conditional, at });
    }

    /// The arguments, with each list replaced by its items.
    fn flattened(&mut self, arguments: &[Argument<'db>]) -> Vec<Argument<'db>> {
        const MAX_ARGUMENTS: usize = 1000;
        let (mut pending, mut flat): (Vec<_>, _) =
            (arguments.iter().rev().cloned().collect(), Vec::new());
        for _ in 0..MAX_ARGUMENTS {
            let Some(argument) = pending.pop() else { break };
            let value = self.machine.force(argument.value);
            match self.machine.items(value.clone()) {
                Some(items) => pending.extend(items.into_iter().rev().map(Argument::from)),
                None => flat.push(Argument { value, ..argument }),
            }
        }
        flat
    }

    fn middleware_in(&mut self, options: &Value<'db>) -> Vec<Argument<'db>> {
        let keys = self.description.middleware_options.iter();
        let listed: Vec<_> = keys.filter_map(|key| self.property(options, key)).collect();
        self.flattened(&listed)
    }

    fn property(&mut self, object: &Value<'db>, name: &str) -> Option<Argument<'db>> {
        let (properties, _) = self.machine.properties(object.clone());
        properties.into_iter().find(|(key, _)| **key == *name).map(|(_, value)| value.into())
    }

    fn prefix_in(&mut self, options: Value<'db>) -> Text {
        match self.machine.get(&options, "prefix") {
            Value::Nothing => Text::default(),
            prefix => self.one_path(prefix),
        }
    }

    fn one_path(&mut self, value: Value<'db>) -> Text {
        self.machine.text(value).unwrap_or_else(Text::unknown)
    }

    fn paths(&mut self, value: Value<'db>) -> Vec<Text> {
        self.flattened(&[value.into()]).into_iter().map(|it| self.one_path(it.value)).collect()
    }

    /// An empty list stands for any method.
    fn methods(&mut self, value: Value<'db>) -> Option<Vec<Method>> {
        let names: Vec<String> =
            self.paths(value).iter().map(|it| it.text.to_uppercase()).collect();
        if names.iter().any(|name| name == "ALL") {
            return Some(Vec::new());
        }
        Some(names.iter().filter_map(|name| Method::named(name)).collect::<Vec<_>>())
            .filter(|it| !it.is_empty())
    }

    /// Whether it is plainly no path: a function, or what a package exports or makes at once. A member of
    /// what it makes, as of a parsed environment, may well be a path.
    fn is_function(&self, value: &Value<'db>) -> bool {
        value.options().iter().all(|it| match it {
            Value::Foreign(id) => {
                let (foreign, path) = (self.machine.foreign(*id), self.machine.path_of(*id));
                let gives_text = path.ends_with("get()")
                    || path.ends_with("join()")
                    || &*foreign.package == "config";
                foreign.is_logged || !gives_text && (path.ends_with(')') || !path.contains('.'))
            }
            Value::Function(..) | Value::Bound(_) => true,
            _ => false,
        })
    }
}
