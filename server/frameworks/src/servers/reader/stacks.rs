//! The calls of a framework whose routers are stacks, as Koa's are.

use agentsmap_code::machine::{Argument, Site, Text, Value};
use agentsmap_db::File;
use agentsmap_packages as packages;

use super::state::Reader;
use crate::servers::routers::{Extent, Handle, Stack};

impl<'db> Reader<'_, 'db> {
    /// Sets up what a maker of `package` has just made, other than an app.
    pub(super) fn start_stack(&mut self, handle: &Handle, package: &str, site: &Site<'db>) {
        if self.description.stacks.as_ref().is_some_and(|it| it.mounter == package) {
            self.use_all(handle.clone(), site, false);
            // At `/` it takes nothing off the path.
            let steps = self.routers.all[handle.router].steps.iter_mut();
            return steps.filter(|it| it.path.text == "/").for_each(|it| it.path = Text::default());
        }
        let db = self.machine.db;
        let options = site.arguments.first().map_or(Value::Nothing, |it| it.value.clone());
        let folder = File::at(db, self.machine.file_of(site.call).folder(db));
        let exclusive = self.machine.get(&options, "exclusive");
        let stack = Stack {
            prefix: self.prefix_in(options.clone()),
            version: packages::major_version(db, folder, package),
            is_case_sensitive: matches!(self.machine.get(&options, "sensitive"), Value::Bool(true)),
            may_skip_middleware: !matches!(exclusive, Value::Nothing | Value::Bool(false)),
        };
        self.routers.all[handle.router].stack = Some(stack);
        self.configure(handle, &options, site);
    }

    pub(super) fn set_prefix(&mut self, handle: &Handle, prefix: Value<'db>, site: &Site<'db>) {
        let prefix = self.one_path(prefix);
        let router = &mut self.routers.all[handle.router];
        let Some(stack) = &mut router.stack else { return };
        // Versions differ on a second prefix, and a router that has copied this one keeps the first.
        let is_late =
            router.is_mounted || !stack.prefix.text.is_empty() && !router.steps.is_empty();
        let is_conditional = site.conditions.iter().any(|it| !router.conditions.contains(it));
        stack.prefix = prefix.with(prefix.text.strip_suffix('/').unwrap_or(&prefix.text));
        if is_late || is_conditional {
            stack.may_skip_middleware = true;
            self.doubt(handle, "a router's prefix may change".to_owned(), Extent::Whole, site);
        }
    }

    /// Reads `use`. An app takes its first argument alone.
    pub(super) fn use_in_stack(&mut self, handle: Handle, site: &Site<'db>) -> Handle {
        let is_app = self.routers.all[handle.router].can_serve;
        let arguments = site.arguments.iter().take(if is_app { 1 } else { usize::MAX });
        let conditions = site.conditions.clone();
        let site = Site { arguments: arguments.cloned().collect(), call: site.call, conditions };
        for piece in self.pieces(&site.arguments) {
            let value = &piece.argument.value;
            let is_foreign_router = self.handle_of(value).is_none()
                && self.machine.foreign_call(value).is_some_and(|(name, _)| {
                    ["routes", "middleware", "get", "post", "put", "delete"]
                        .contains(&name.as_str())
                });
            if is_foreign_router {
                let reason = format!("{} may add routes", self.quoted(piece.argument.source));
                self.doubt(&handle, reason, Extent::NoHandler, &site);
            }
        }
        self.use_all(handle, &site, false)
    }

    /// Reads `register(paths, methods, handlers, options?)`.
    pub(super) fn register_route(&mut self, handle: &Handle, site: &Site<'db>) -> Option<()> {
        let [paths, methods, handlers, options @ ..] = &site.arguments[..] else {
            self.doubt(handle, "`register` is not understood".to_owned(), Extent::Later, site);
            return None;
        };
        let (methods, start) =
            (self.methods(methods.value.clone()), self.routers.all[handle.router].steps.len());
        let is_plain = methods.is_some() && options.is_empty();
        self.route(handle, methods, &[paths.clone(), handlers.clone()], site)?;
        if !is_plain {
            let (steps, reason) = (
                &mut self.routers.all[handle.router].steps[start..],
                "`register` is not understood",
            );
            steps.iter_mut().for_each(|it| it.doubt(reason));
            self.doubt(handle, reason.to_owned(), Extent::Later, site);
        }
        Some(())
    }

    /// The arguments of a route, without the name that may come before its path.
    pub(super) fn unnamed<'a>(&self, arguments: &'a [Argument<'db>]) -> &'a [Argument<'db>] {
        match arguments {
            [_, Argument { value: Value::Text(_), .. }, _, ..]
                if self.description.stacks.is_some() =>
            {
                &arguments[1..]
            }
            _ => arguments,
        }
    }

    /// The middleware that `compose([a, b])` stands for. `allowedMethods()` stands for none, since it
    /// acts only after no route has answered.
    pub(super) fn composed(&self, value: &Value<'db>) -> Option<Vec<Argument<'db>>> {
        let (Value::Foreign(id), Some(stacks)) = (value, &self.description.stacks) else {
            return None;
        };
        let (name, call) = self.machine.foreign_call(value)?;
        let is_composed = *self.machine.foreign(*id).package == *stacks.composer;
        (name == "allowedMethods")
            .then(Vec::new)
            .or_else(|| is_composed.then(|| call.arguments.clone()))
    }
}
