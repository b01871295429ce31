//! Which calls make a router, and what each call on one means.

use std::rc::Rc;

use agentsmap_code::machine::{ForeignId, Link, Site, Text, Value};
use agentsmap_packages::workspace;
use agentsmap_protocol::Method;

use super::state::Reader;
use crate::servers::description::Verb;
use crate::servers::paths;
use crate::servers::routers::{Handle, Router};

impl<'db> Reader<'_, 'db> {
    /// Reads, and takes out of the log, each call from the `start`th on.
    pub fn read_from(&mut self, start: usize) {
        while self.machine.log.len() > start {
            for id in self.machine.log.split_off(start) {
                self.read(id);
            }
        }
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
            (_, Some(Verb::Before)) => {
                self.middleware(&handle, Text::default(), arguments.last()?.clone(), site)
            }
            (_, Some(Verb::NamedBefore)) => {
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
}
