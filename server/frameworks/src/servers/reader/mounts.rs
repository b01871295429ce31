//! Calls that put middleware, a router or a group inside another router.

use agentsmap_code::machine::{Argument, Condition, Site, Text, Value};
use agentsmap_packages::workspace;

use super::state::Reader;
use crate::servers::routers::{Extent, Handle, Mount, Piece, Reach, Route, Router, StepKind};

impl<'db> Reader<'_, 'db> {
    pub(super) fn use_all(&mut self, handle: &Handle, site: &Site<'db>, must_mount: bool) {
        let Some(first) = site.arguments.first() else { return };
        let lead = self.pieces(&site.arguments[..1]).first().map(|it| it.argument.value.clone());
        let has_more = site.arguments.len() > 1 && !self.description.uses_plugins;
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
        for (prefix, piece) in
            prefixes.iter().flat_map(|it| pieces.iter().map(move |piece| (it, piece)))
        {
            let (mut piece, source) = (piece.clone(), piece.argument.source);
            let is_lazy = self.description.uses_plugins && self.is_promise(&piece.argument);
            // `use(import("./a"))` takes the module's default export.
            if let Value::Module(_) = piece.argument.value {
                piece.argument.value = self.machine.get(&piece.argument.value, "default");
            }
            let doubt = doubt.clone().or_else(|| self.doubt_of_path(handle, prefix));
            let mount = Mount { source, is_lazy, is_closed: is_lazy, doubt, ..Mount::default() };
            self.optionally(handle, piece.is_sure, |this| {
                match this.handle_of(&piece.argument.value) {
                    Some(inner) => {
                        this.mount(handle, prefix, Mount { router: inner.router, ..mount }, site)
                    }
                    None if this.description.uses_plugins => {
                        this.use_plugin(handle, piece, mount, site)
                    }
                    None => {
                        let is_plain = piece.argument.value.options().iter().all(|it| {
                            matches!(it, Value::Function(..) | Value::Bound(_) | Value::Foreign(_))
                        });
                        this.routers.has_lost_mount |=
                            matches!(piece.argument.value, Value::Unknown);
                        if must_mount {
                            let reason = format!("{} could not be followed", this.quoted(source));
                            return this.doubt_below(
                                handle,
                                prefix,
                                (reason, Extent::Middleware),
                                site,
                            );
                        }
                        let is_sure = this.doubt_of_path(handle, prefix).is_none();
                        let piece = Piece { is_read: piece.is_read && is_plain, is_sure, ..piece };
                        this.middleware(handle, prefix, (piece, Reach::Local), site);
                    }
                }
            });
        }
    }

    /// `await` is not in a flow, but only a module, a `then` and an `async` function are used without it.
    fn is_promise(&mut self, argument: &Argument<'db>) -> bool {
        let Some(source) = argument.source else { return false };
        let written = self.machine.written_as(source);
        match &argument.value {
            Value::Module(_) => true,
            Value::Function(..) if self.machine.source_text(written).starts_with("async") => true,
            _ => self.machine.made_by(source).is_some_and(|(name, _)| name == "then"),
        }
    }

    fn use_plugin(
        &mut self,
        handle: &Handle,
        piece: Piece<'db>,
        mut mount: Mount<'db>,
        site: &Site<'db>,
    ) {
        let plugin = &piece.argument.value;
        if !matches!(plugin, Value::Function(..) | Value::Bound(_)) {
            return self.unread_plugin(handle, piece, site);
        }
        // How much of a lazy function has run by the next call is not known.
        let scope = match mount.is_lazy {
            true => self.inner_scope(handle, site),
            false => Handle {
                plugin: mount.source.and_then(|it| self.machine.use_of(it)),
                ..handle.clone()
            },
        };
        let result = self.run_plugin(plugin, scope.clone(), Value::Nothing, &site.conditions);
        let other = self.handle_of(&result).filter(|it| it.router != scope.router);
        if mount.is_lazy {
            let reason = "a plugin is a function that may be late".to_owned();
            let has_hooks = (self.routers.all[scope.router].steps.iter())
                .any(|it| !matches!(it.kind, StepKind::Route(_)));
            self.doubt(
                handle,
                reason.clone(),
                if has_hooks { Extent::Later } else { Extent::NoHandler },
                site,
            );
            mount.doubt = Some(reason);
            let own = Mount {
                router: scope.router,
                is_closed: true,
                doubt: mount.doubt.clone(),
                ..Mount::default()
            };
            self.mount(handle, &Text::default(), own, site);
        } else if other.is_some() {
            self.doubt(handle, "a plugin returns another app".to_owned(), Extent::Whole, site);
        }
        if let Some(other) = other {
            self.mount(handle, &Text::default(), Mount { router: other.router, ..mount }, site);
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
        let inner = &mut self.routers.all[mount.router];
        inner.is_mounted = true;
        mount.steps = (self.description.mounts_copy && !mount.is_lazy).then_some(inner.steps.len());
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
