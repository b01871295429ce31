//! `register`: a plugin gets a scope of its own, unless it is marked as sharing its parent's.

use agentsmap_code::definition::Home;
use agentsmap_code::machine::{Argument, Site, Text, Value};
use agentsmap_code::usage::Use;

use super::state::Reader;
use crate::servers::autoload::{self, Group};
use crate::servers::routers::{Extent, Handle, Mount, Piece};

impl<'db> Reader<'_, 'db> {
    pub(super) fn register(
        &mut self,
        handle: &Handle,
        plugin: &Argument<'db>,
        options: Value<'db>,
        site: &Site<'db>,
    ) {
        self.register_as(handle, plugin, (options, false), site);
    }

    fn register_as(
        &mut self,
        handle: &Handle,
        plugin: &Argument<'db>,
        (options, must_share): (Value<'db>, bool),
        site: &Site<'db>,
    ) {
        let value = self.exported_plugin(plugin.value.clone());
        if let Value::Either(plugins) = &value {
            for value in plugins.iter().filter(|it| !matches!(it, Value::Nothing)) {
                let plugin = Argument { value: value.clone(), ..*plugin };
                self.optionally(handle, false, |this| {
                    this.register_as(handle, &plugin, (options.clone(), must_share), site);
                });
            }
            return;
        }
        let (function, shares) = self.unmarked(value);
        if let Value::Foreign(id) = function
            && self.description.autoload.contains(&&*self.machine.foreign(id).package)
        {
            return self.load_folder(handle, &options, site);
        } else if !matches!(function, Value::Function(..) | Value::Bound(_)) {
            return self.unread_plugin(
                handle,
                Piece::from(Argument { value: function, ..*plugin }),
                site,
            );
        }
        // The options may be a function of the instance. Fastify takes the prefix before it calls that.
        let with_prefix = match options {
            Value::Function(..) => {
                let prefix = self.machine.attached(&options, "prefix").unwrap_or(Value::Nothing);
                self.machine.object_with("prefix", prefix)
            }
            _ => options.clone(),
        };
        let options = match options {
            Value::Function(..) => self.machine.call(&options, vec![Value::Unknown], &[]),
            options => options,
        };
        if must_share || shares == Some(true) {
            // In `export default fp(…)`, the only name is that of the marker.
            let markers = self.description.unscoped;
            let is_marker = |it: &Use| matches!(&it.definition.home, Home::Package(own) if markers.contains(&&**own));
            let name =
                plugin.source.and_then(|it| self.machine.use_of(it)).filter(|it| !is_marker(it));
            let shared = Handle { plugin: handle.plugin.clone().or(name), ..handle.clone() };
            self.run_plugin(&function, shared, options, &site.conditions);
            return;
        }
        let (prefix, scope) = (self.prefix_in(with_prefix), self.inner_scope(handle, site));
        let doubt = shares.is_none().then(|| "a plugin may share its parent's scope".to_owned());
        doubt.clone().into_iter().for_each(|it| self.doubt(handle, it, Extent::Later, site));
        let has_slash = prefix.text.is_empty() || prefix.text.starts_with(['/', Text::GAP]);
        let prefix = if has_slash { prefix } else { prefix.with(format!("/{}", prefix.text)) };
        self.mount(
            handle,
            &prefix,
            Mount { router: scope.router, doubt, ..Mount::default() },
            site,
        );
        self.run_plugin(&function, scope, options, &site.conditions);
    }

    fn exported_plugin(&mut self, value: Value<'db>) -> Value<'db> {
        match self.machine.force(value) {
            module @ (Value::Module(_) | Value::Object(_)) => self.machine.get(&module, "default"),
            value => value,
        }
    }

    /// The function inside `fp(…)`, and whether it shares its parent's scope, if that is known.
    fn unmarked(&mut self, mut plugin: Value<'db>) -> (Value<'db>, Option<bool>) {
        const MAX_MARKERS: usize = 4;
        let mut shares = self.machine.attached(&plugin, "skip-override").map(|it| self.flag(it));
        for _ in 0..MAX_MARKERS {
            let Value::Foreign(id) = plugin else { break };
            let is_marker = self.description.unscoped.contains(&&*self.machine.foreign(id).package);
            let Some((_, call)) = self.machine.foreign_call(&plugin).filter(|_| is_marker) else {
                break;
            };
            let value =
                |at: usize| call.arguments.get(at).map_or(Value::Nothing, |it| it.value.clone());
            let encapsulates = match self.machine.force(value(1)) {
                Value::Text(_) => Value::Nothing,
                options => self.machine.get(&options, "encapsulate"),
            };
            shares = shares.or(Some(self.flag(encapsulates).map(|it| !it)));
            plugin = self.exported_plugin(value(0));
        }
        (plugin, shares.unwrap_or(Some(false)))
    }

    fn flag(&mut self, value: Value<'db>) -> Option<bool> {
        match self.machine.force(value) {
            Value::Bool(flag) => Some(flag),
            Value::Nothing => Some(false),
            _ => None,
        }
    }

    fn load_folder(&mut self, handle: &Handle, options: &Value<'db>, site: &Site<'db>) {
        let Some(folder) = autoload::plugins(self.machine, options, site) else {
            self.routers.has_lost_mount = true;
            let reason = "the folder of autoload is not known".to_owned();
            return self.doubt(handle, reason, Extent::Middleware, site);
        };
        folder.doubt.iter().for_each(|it| self.doubt(handle, it.clone(), Extent::NoHandler, site));
        for Group { preludes, plugins, doubt } in folder.groups {
            // A folder's preludes apply to its own plugins alone.
            let scope =
                if preludes.is_empty() { handle.clone() } else { self.inner_scope(handle, site) };
            if !preludes.is_empty() {
                let mount = Mount { router: scope.router, doubt, ..Mount::default() };
                self.mount(handle, &Text::default(), mount, site);
            }
            let start = self.routers.all[scope.router].steps.len();
            for prelude in preludes {
                self.register_as(&scope, &prelude.into(), (Value::Nothing, true), site);
            }
            for (plugin, options) in plugins {
                if self.machine.properties(plugin.clone()).0.iter().any(|it| &*it.0 == "method") {
                    self.file_route(&scope, (plugin, options), folder.shares_scope, site);
                } else {
                    self.register_as(&scope, &plugin.into(), (options, folder.shares_scope), site);
                }
            }
            if let Some(reason) = &folder.doubt {
                self.routers.all[scope.router].steps[start..]
                    .iter_mut()
                    .for_each(|it| it.doubt(reason));
            }
        }
    }

    /// A file may export the options of one route in the place of a plugin.
    fn file_route(
        &mut self,
        handle: &Handle,
        (route, options): (Value<'db>, Value<'db>),
        shares_scope: bool,
        site: &Site<'db>,
    ) {
        let prefix = if shares_scope { Text::default() } else { self.prefix_in(options) };
        let scope = self.inner_scope(handle, site);
        self.mount(handle, &prefix, Mount { router: scope.router, ..Mount::default() }, site);
        let source = self.property(&route, "method").and_then(|it| it.source);
        self.described_route(&scope, &[Argument { value: route, source }], site);
    }
}
