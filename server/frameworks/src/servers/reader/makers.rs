//! Calls of packages and of unknown code: those that make a router, and those that are given one.

use std::rc::Rc;

use agentsmap_code::machine::{ForeignId, Link, Site, Value};
use agentsmap_packages::workspace;
use agentsmap_syntax::ExprKind;

use super::state::Reader;
use crate::servers::routers::{Extent, Handle, Router};

/// The platform's own ways to serve or print a router, which add nothing to it.
const HOSTS: [&str; 7] = ["http", "https", "http2", "@hono/node-server", "Bun", "Deno", "console"];

impl<'db> Reader<'_, 'db> {
    pub(super) fn make(&mut self, callee: ForeignId, site: &Rc<Site<'db>>) -> Option<Handle> {
        let specifier = self.machine.foreign(callee).package.clone();
        let (package, path) =
            (workspace::split_specifier(&specifier).0, self.machine.path_of(callee));
        let first = site.arguments.first().map_or(Value::Nothing, |it| it.value.clone());
        let maker =
            self.description.makers.iter().find(|it| it.package == package && it.path == path);
        let Some(can_serve) = maker.map(|maker| maker.can_serve) else {
            // `$` only changes a router's type.
            if path == "$" && self.machine.foreign(callee).is_logged {
                return self.handle_of(&first);
            } else if self.description.stacks.as_ref().is_some_and(|it| it.composer == package) {
                // Its list is read where its result is used.
                return None;
            }
            site.arguments
                .iter()
                .for_each(|it| self.hand_over(it.value.clone(), (callee, site), 1));
            return None;
        };
        let router = Router {
            origin: Some(site.clone()),
            conditions: site.conditions.clone(),
            can_serve,
            ..Router::default()
        };
        let mut handle = self.routers.add(router);
        if self.description.stacks.is_some() && !can_serve {
            self.start_stack(&handle, package, site);
            return Some(handle);
        }
        if self.description.has_prefix_option {
            handle.base = self.prefix_in(first.clone());
            let (name, seed) = (self.machine.get(&first, "name"), self.machine.get(&first, "seed"));
            let name = self.machine.text(name).filter(|_| matches!(seed, Value::Nothing));
            self.routers.all[handle.router].name = name.map(|it| it.text);
        }
        if self.description.extend.is_none() {
            self.configure(&handle, &first, site);
        }
        // A factory may set up each router that it makes.
        if let Link::Member(factory, _) = self.machine.foreign(callee).link
            && let Some((_, call)) = self.machine.foreign_call(&Value::Foreign(factory))
            && let Some(options) = call.arguments.first()
        {
            let set_up = self.machine.get(&options.value, "initApp");
            self.run_plugin(&set_up, handle.clone(), Value::Nothing, &site.conditions);
        }
        Some(handle)
    }

    pub(super) fn configure(&mut self, handle: &Handle, options: &Value<'db>, site: &Site<'db>) {
        let description = self.description;
        for &(name, strict) in description.strict_options {
            let value = name.split('.').fold(options.clone(), |it, key| self.machine.get(&it, key));
            if let Value::Bool(value) = value {
                self.routers.all[handle.router].is_strict = Some(value == strict);
            }
        }
        for (key, value) in self.machine.properties(options.clone()).0 {
            let is_known = description.harmless_options.contains(&&*key)
                || description.strict_options.iter().any(|it| *it.0 == *key);
            if !is_known && !matches!(self.machine.force(value), Value::Nothing) {
                let moves_urls = description.url_options.contains(&&*key);
                let extent = if moves_urls { Extent::Whole } else { Extent::NoHandler };
                self.doubt(handle, format!("the option `{key}` is not understood"), extent, site);
            }
        }
    }

    /// Reads `set(name, value)`. An app makes its router at its first step, with the settings of that time.
    pub(super) fn set(&mut self, handle: &Handle, name: Value<'db>, value: Value<'db>) {
        let Some(name) = self.machine.text(name) else { return };
        let router = &mut self.routers.all[handle.router];
        if router.steps.is_empty()
            && self.description.strict_options.iter().any(|it| it.0 == name.text)
        {
            // A route answers at its URL as it is written, whatever the value.
            router.is_strict = Some(!matches!(value, Value::Bool(false)));
        }
    }

    /// A router that is given to a host, as in `createServer(app)` or `serve({ fetch: app.fetch })`, is
    /// served by it. Any other code may also add to it, or mount it.
    fn hand_over(
        &mut self,
        value: Value<'db>,
        (callee, site): (ForeignId, &Site<'db>),
        levels: usize,
    ) {
        let value = self.machine.force(value);
        let parts = match &value {
            Value::Object(_) => {
                self.machine.properties(value.clone()).0.into_iter().map(|it| it.1).collect()
            }
            Value::List(_) => self.machine.items(value.clone()).unwrap_or_default(),
            _ => Vec::new(),
        };
        for part in parts.into_iter().filter(|_| levels > 0) {
            self.hand_over(part, (callee, site), levels - 1);
        }
        let Value::Foreign(id) = value else { return };
        let (whole, is_part) = match self.machine.foreign(id).link {
            Link::Member(object, _) => (object, true),
            _ => (id, false),
        };
        let Some(handle) = self.routers.handles.get(&whole).cloned() else { return };
        let taker = self.machine.foreign(callee).clone();
        let package = workspace::split_specifier(taker.package.trim_start_matches("node:")).0;
        let is_host = taker.is_logged
            || HOSTS.contains(&package.split('.').next().unwrap_or(package))
            || self.description.extend.is_some() && package.starts_with("@nestjs/");
        let router = &mut self.routers.all[handle.router];
        let extent = if package.is_empty() && !taker.is_logged {
            if is_part {
                return;
            }
            router.is_lost = true;
            // A function that could not be found may be one that mounts the project's other routers.
            self.routers.has_lost_mount |= !matches!(
                &site.call.expr.kind,
                ExprKind::Call(call) if matches!(call.callee.kind, ExprKind::Member(..))
            );
            Extent::Later
        } else if is_host || is_part {
            return router.is_served |= router.can_serve;
        } else {
            router.is_given_away = true;
            Extent::Middleware
        };
        let reason =
            format!("a router is given to {}, which is not followed", self.quoted(Some(site.call)));
        self.doubt(&handle, reason, extent, site);
    }
}
