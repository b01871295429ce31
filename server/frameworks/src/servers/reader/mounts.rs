//! Calls that put middleware, a router or a group inside another router.

use agentsmap_code::machine::{Condition, Site, Text, Value};
use agentsmap_packages::workspace;

use super::state::Reader;
use crate::servers::routers::{Extent, Handle, Mount, Piece, Reach, Route, Router, StepKind};

impl<'db> Reader<'_, 'db> {
    /// Gives the handle that the call returns.
    pub(super) fn use_all(&mut self, handle: Handle, site: &Site<'db>, must_mount: bool) -> Handle {
        if self.description.uses_plugins {
            let plugins = self.pieces(&site.arguments).into_iter();
            return plugins.fold(handle, |handle, it| self.use_plugin(handle, it, site));
        }
        let Some(first) = site.arguments.first() else { return handle };
        let lead = self.pieces(&site.arguments[..1]).first().map(|it| it.argument.value.clone());
        let has_more = site.arguments.len() > 1;
        let has_path = match &lead {
            Some(Value::Text(_) | Value::Env(_)) => true,
            // What is not known may be a path, and to drop it would give wrong URLs.
            Some(lead) => must_mount || has_more && !self.is_function(lead),
            None => false,
        };
        let may_be_path = has_more
            && !has_path
            && matches!(lead, Some(Value::Foreign(id))
                if !self.machine.foreign(id).is_logged && !self.machine.path_of(id).contains('('));
        let doubt = may_be_path.then(|| format!("{} may be a prefix", self.quoted(first.source)));
        let prefixes = match has_path {
            true => self.paths(first.value.clone()),
            false if self.description.has_exact_middleware => vec![Text::of("*")],
            false => vec![Text::default()],
        };
        if !must_mount {
            self.routers.all[handle.router].last_paths.clone_from(&prefixes);
        }
        let mut pieces = self.pieces(&site.arguments[usize::from(has_path)..]);
        pieces.retain(|it| !self.is_error_handler(it));
        for prefix in &prefixes {
            let doubt = doubt.clone().or_else(|| self.doubt_of_path(&handle, prefix));
            for piece in &pieces {
                let mount = Mount {
                    source: piece.argument.source,
                    doubt: doubt.clone(),
                    ..Mount::default()
                };
                self.optionally(&handle, piece.is_sure, |this| {
                    match this.handle_of(&piece.argument.value) {
                        Some(Handle { router, .. }) => {
                            this.mount(&handle, prefix, Mount { router, ..mount }, site)
                        }
                        None => this.use_other(&handle, prefix, (piece, must_mount), site),
                    }
                });
            }
        }
        handle
    }

    /// Adds what is no router that is known.
    fn use_other(
        &mut self,
        handle: &Handle,
        prefix: &Text,
        (piece, must_mount): (&Piece<'db>, bool),
        site: &Site<'db>,
    ) {
        let value = &piece.argument.value;
        self.routers.has_lost_mount |= matches!(value, Value::Unknown);
        if must_mount {
            let reason = format!("{} could not be followed", self.quoted(piece.argument.source));
            return self.doubt_below(handle, prefix, (reason, Extent::Middleware), site);
        }
        let is_plain = |it: &Value<'db>| {
            matches!(it, Value::Function(..) | Value::Bound(_) | Value::Foreign(_))
        };
        let is_read = piece.is_read && value.options().iter().all(is_plain);
        let is_sure = self.doubt_of_path(handle, prefix).is_none();
        self.middleware(
            handle,
            prefix,
            (Piece { is_read, is_sure, ..piece.clone() }, Reach::Local),
            site,
        );
    }

    /// Gives the handle with which the chain goes on: a function's result takes the place of the app.
    fn use_plugin(&mut self, handle: Handle, mut piece: Piece<'db>, site: &Site<'db>) -> Handle {
        let source = piece.argument.source;
        let mut is_lazy = source.is_some_and(|it| self.machine.is_promise(it));
        // `use(import("./a"))` takes the module's default export.
        if let Value::Module(_) = piece.argument.value {
            (piece.argument.value, is_lazy) =
                (self.machine.get(&piece.argument.value, "default"), true);
        }
        let (plugin, mut next) = (piece.argument.value.clone(), handle.clone());
        let mount = Mount { source, is_lazy, is_closed: is_lazy, ..Mount::default() };
        self.optionally(&handle, piece.is_sure, |this| match (this.handle_of(&plugin), &plugin) {
            (Some(Handle { router, .. }), _) => {
                this.mount(&handle, &Text::default(), Mount { router, ..mount }, site)
            }
            (_, Value::Function(..) | Value::Bound(_))
                if is_lazy || this.machine.is_async(&plugin) =>
            {
                this.use_late_function(&handle, &plugin, site)
            }
            (_, Value::Function(..) | Value::Bound(_)) => {
                let named = Handle {
                    plugin: source.and_then(|it| this.machine.use_of(it)),
                    ..handle.clone()
                };
                let result = this.run_plugin(&plugin, named, Value::Nothing, &site.conditions);
                let mut results = result.options().iter().filter_map(|it| this.handle_of(it));
                match results.find(|it| it.router != handle.router) {
                    Some(other) if piece.is_sure && result.options().len() == 1 => next = other,
                    Some(_) => this.doubt(
                        &handle,
                        "a plugin may return another app".to_owned(),
                        Extent::Whole,
                        site,
                    ),
                    None => {}
                }
            }
            _ => this.unread_plugin(&handle, piece, site),
        });
        next
    }

    /// How much of such a function has run by the app's next call is not known.
    fn use_late_function(&mut self, handle: &Handle, plugin: &Value<'db>, site: &Site<'db>) {
        let (scope, reason) = (self.inner_scope(handle, site), "a plugin's function may run late");
        let result = self.run_plugin(plugin, scope.clone(), Value::Nothing, &site.conditions);
        let steps = &self.routers.all[scope.router].steps;
        let has_hooks = steps.iter().any(|it| !matches!(it.kind, StepKind::Route(_)));
        self.doubt(
            handle,
            reason.to_owned(),
            if has_hooks { Extent::Whole } else { Extent::Middleware },
            site,
        );
        let other = self.handle_of(&result).map(|it| it.router).filter(|it| *it != scope.router);
        for router in [scope.router].into_iter().chain(other) {
            let mount = Mount {
                router,
                is_closed: true,
                doubt: Some(reason.to_owned()),
                ..Mount::default()
            };
            self.mount(handle, &Text::default(), mount, site);
        }
    }

    /// A package's plugin may add hooks, or only decorate. Unless it is known, it may add routes too.
    pub(super) fn unread_plugin(&mut self, handle: &Handle, piece: Piece<'db>, site: &Site<'db>) {
        let name = self.quoted(piece.argument.source);
        let Value::Foreign(id) = piece.argument.value else {
            self.routers.has_lost_mount = true;
            return self.doubt(
                handle,
                format!("{name} could not be followed"),
                Extent::Middleware,
                site,
            );
        };
        let specifier = self.machine.foreign(id).package.clone();
        let package = workspace::split_specifier(&specifier).0;
        if !self.description.harmless_plugins.contains(&package) {
            let name = if package.is_empty() { name } else { format!("the plugin of `{package}`") };
            self.doubt(handle, format!("{name} may add routes"), Extent::NoHandler, site);
        }
        let piece = Piece { is_sure: false, is_read: true, ..piece };
        self.middleware(handle, &Text::default(), (piece, Reach::Local), site);
    }

    pub(super) fn group(&mut self, handle: &Handle, site: &Site<'db>, has_prefix: bool) {
        let mut values = site.arguments.iter().map(|it| it.value.clone());
        let prefix = has_prefix.then(|| values.next()).flatten().map(|it| self.one_path(it));
        let (options, callback) = match (values.next(), values.next()) {
            (Some(options), Some(callback)) => (options, Some(callback)),
            (Some(only), None) if has_prefix || matches!(only, Value::Function(..)) => {
                (Value::Nothing, Some(only))
            }
            (only, _) => (only.unwrap_or(Value::Nothing), None),
        };
        let mut shared = Route::default();
        self.read_options(handle, &options, &mut shared);
        let (scope, reach) = match callback {
            Some(_) => (self.inner_scope(handle, site), Reach::Local),
            None => (handle.clone(), self.reach_in(handle, &options, site)),
        };
        shared.doubt.into_iter().for_each(|it| self.doubt(&scope, it, Extent::Later, site));
        shared.middleware.into_iter().for_each(|it| self.add_hook(&scope, it, reach, site));
        let Some(callback) = callback else { return };
        if !matches!(callback, Value::Function(..) | Value::Bound(_)) {
            let reason = "the routes of a group could not be followed".to_owned();
            return self.doubt(handle, reason, Extent::NoHandler, site);
        }
        self.run_plugin(&callback, scope.clone(), Value::Nothing, &site.conditions);
        let mount = Mount {
            router: scope.router,
            drops_lazy: has_prefix,
            is_closed: true,
            ..Mount::default()
        };
        self.mount(handle, &prefix.unwrap_or_default(), mount, site);
    }

    /// A new router for a plugin or a group that `site` adds to `handle`.
    pub(super) fn inner_scope(&mut self, handle: &Handle, site: &Site<'db>) -> Handle {
        let scope =
            self.routers.add(Router { conditions: site.conditions.clone(), ..Router::default() });
        self.share_macros(handle.router, scope.router);
        scope
    }

    pub(super) fn mount(
        &mut self,
        handle: &Handle,
        prefix: &Text,
        mut mount: Mount<'db>,
        site: &Site<'db>,
    ) {
        let is_in_stack = self.routers.all[handle.router].stack.is_some();
        let inner = &mut self.routers.all[mount.router];
        inner.is_mounted = true;
        if is_in_stack && inner.stack.is_none() {
            mount.doubt =
                Some("a router is given an app, which only its own routes reach".to_owned());
        }
        let copies = self.description.mounts_copy || is_in_stack;
        mount.steps = (copies && !mount.is_lazy).then_some(inner.steps.len());
        if !mount.is_closed {
            self.share_macros(mount.router, handle.router);
        }
        self.add_step(handle, StepKind::Mount(mount), prefix, site.call, site);
    }

    /// Calls a plugin with a stand-in for `handle`, and reads what it does. Gives what it returns.
    pub fn run_plugin(
        &mut self,
        plugin: &Value<'db>,
        handle: Handle,
        options: Value<'db>,
        conditions: &[Condition],
    ) -> Value<'db> {
        let instance = self.machine.stand_in();
        self.routers.handles.insert(instance, handle);
        self.run(plugin, vec![Value::Foreign(instance), options], conditions)
    }

    pub(super) fn run(
        &mut self,
        function: &Value<'db>,
        arguments: Vec<Value<'db>>,
        conditions: &[Condition],
    ) -> Value<'db> {
        const MAX_NESTING: usize = 32;
        let start = self.machine.log.len();
        let result = self.machine.call(function, arguments, conditions);
        if self.routers.nesting < MAX_NESTING {
            self.routers.nesting += 1;
            self.read_from(start);
            self.routers.nesting -= 1;
        }
        self.machine.log.truncate(start);
        result
    }
}
