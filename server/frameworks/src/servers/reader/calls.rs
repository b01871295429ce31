//! What each call on a router means.

use std::rc::Rc;

use agentsmap_code::machine::{ForeignId, Link, Site, Text, Value};
use agentsmap_protocol::Method;

use super::state::Reader;
use crate::servers::description::Verb;
use crate::servers::routers::{Doubt, Extent, Handle, StepKind};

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
        let (mut names, mut start) = (Vec::new(), callee);
        while let Link::Member(object, name) = &self.machine.foreign(start).link {
            names.push(name.clone());
            start = *object;
        }
        let handle = match (self.routers.handles.get(&start).cloned(), &names[..]) {
            (Some(handle), [name]) => self.apply(handle, (name, id), &site),
            (Some(handle), [name, .., first]) => {
                self.reach_inside(&handle, (first, name), &site);
                None
            }
            _ => self.make(callee, &site),
        };
        self.routers.handles.extend(handle.map(|handle| (id, handle)));
    }

    /// A call such as `app.router.stack.pop()`, or a harmless one such as `app.log.info()`.
    fn reach_inside(&mut self, handle: &Handle, (member, method): (&str, &str), site: &Site<'db>) {
        const READERS: [&str; 7] =
            ["filter", "find", "flatMap", "forEach", "listRoutes", "map", "some"];
        let is_method = self.description.verbs.iter().any(|it| it.0 == member)
            || Method::named(&member.to_uppercase()).is_some();
        let extent = match self.description.internals.contains(&member) {
            true if !READERS.contains(&method) => Extent::Whole,
            false if is_method => Extent::Later,
            _ => return,
        };
        let reason = format!("{} is not understood", self.quoted(Some(site.call)));
        self.doubt(handle, reason, extent, site);
    }

    /// Gives the handle that the call returns.
    fn apply(
        &mut self,
        handle: Handle,
        (name, id): (&Rc<str>, ForeignId),
        site: &Rc<Site<'db>>,
    ) -> Option<Handle> {
        let (arguments, description) = (&site.arguments[..], self.description);
        let value = |at: usize| arguments.get(at).map_or(Value::Nothing, |it| it.value.clone());
        let method =
            Method::named(&name.to_uppercase()).filter(|_| name.chars().all(char::is_lowercase));
        // A framework that adds its own routes reads each call itself, in their order.
        if description.extend.is_some() {
            let router = &mut self.routers.all[handle.router];
            router.other_calls.push((name.clone(), site.clone()));
            router.is_served |=
                description.verbs.iter().any(|it| *it.0 == **name && it.1 == Verb::Listen);
            return (!description.queries.contains(&&**name)).then_some(handle);
        }
        if let Some(method) = method {
            return self.route(&handle, Some(vec![method]), arguments, site).map(|()| handle);
        }
        let Some(&(_, verb)) = description.verbs.iter().find(|(known, _)| **known == **name) else {
            return self.other_call(handle, (name, id), site);
        };
        match verb {
            Verb::AnyMethod => self.route(&handle, Some(Vec::new()), arguments, site)?,
            Verb::Method(method) => self.route(&handle, Some(vec![method]), arguments, site)?,
            Verb::MethodsSecond => return self.register_route(&handle, site).and(None),
            Verb::Prefix => self.set_prefix(&handle, value(0), site),
            Verb::MethodsFirst => {
                let methods = self.methods(value(0));
                self.route(&handle, methods, arguments.get(1..)?, site)?;
            }
            Verb::Document => self.route(&handle, Some(vec![Method::Get]), arguments, site)?,
            Verb::Described => self.described_route(&handle, arguments, site),
            Verb::Path => {
                let paths = Some((self.paths(value(0)), self.next_rank(&handle) - 1));
                return Some(Handle { paths, ..handle });
            }
            Verb::Base => {
                let base = (description.join)(&handle.base, &self.one_path(value(0)));
                return Some(Handle { base, ..handle });
            }
            Verb::Use if description.stacks.is_some() => {
                return Some(self.use_in_stack(handle, site));
            }
            Verb::Use | Verb::Mount => {
                return Some(self.use_all(handle, site, verb == Verb::Mount));
            }
            Verb::Plugin => self.register(&handle, arguments.first()?, value(1), site),
            Verb::Group | Verb::Guard => self.group(&handle, site, verb == Verb::Group),
            Verb::Before(_) | Verb::First | Verb::NamedBefore => self.hook(&handle, verb, site),
            Verb::Promote => self.promote(&handle, value(0), site),
            Verb::Macro => self.define_macros(&handle, site),
            Verb::Parameter => self.add_loader(&handle, site),
            Verb::Setting(fixed) => {
                self.set(&handle, value(0), fixed.map_or(value(1), Value::Bool))
            }
            Verb::Then => {
                let arguments = vec![Value::Nothing, Value::Unknown];
                self.run(&value(0), arguments, &site.conditions);
            }
            Verb::Opaque => {
                let reason = format!("what {} serves is not listed", self.quoted(Some(site.call)));
                self.doubt(&handle, reason, Extent::NoHandler, site);
            }
            Verb::Listen => {
                self.routers.all[handle.router].is_served = true;
                // The others give a server, whose methods are not those of a router.
                return description.uses_plugins.then_some(handle);
            }
        }
        Some(handle)
    }

    fn other_call(
        &mut self,
        handle: Handle,
        (name, id): (&Rc<str>, ForeignId),
        site: &Rc<Site<'db>>,
    ) -> Option<Handle> {
        let description = self.description;
        if description.queries.contains(&&**name) {
            return None;
        } else if !description.harmless.contains(&&**name) {
            // What is given a path bears only on that path.
            let first = site.arguments.first().and_then(|it| self.machine.text(it.value.clone()));
            let path = first.filter(|it| it.text.starts_with('/')).unwrap_or_else(|| Text::of("/"));
            let reason = match name.contains(Text::GAP) {
                true => "a router's method is computed".to_owned(),
                false => format!("{} is not understood", self.quoted(Some(site.call))),
            };
            let doubt = Doubt { reason, extent: Extent::Later, call: Some(id) };
            for path in handle.paths.clone().map_or(vec![path], |it| it.0) {
                self.add_step(&handle, StepKind::Doubt(doubt.clone()), &path, site.call, site);
            }
            for argument in &site.arguments {
                if let Some(given) = self.handle_of(&argument.value) {
                    self.routers.all[given.router].is_lost = true;
                }
            }
            // It may give another router, so nothing that is added to its result is certain.
            return Some(Handle { made_by_unknown: true, ..handle });
        }
        Some(handle)
    }
}
