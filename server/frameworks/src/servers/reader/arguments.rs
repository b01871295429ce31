//! The paths, methods and middleware among a call's arguments.

use agentsmap_code::machine::{Argument, Link, Text, Value};
use agentsmap_protocol::Method;

use super::state::Reader;
use crate::servers::paths::with_marked_gaps;
use crate::servers::routers::Piece;

const MAX_ARGUMENTS: usize = 1000;

impl<'db> Reader<'_, 'db> {
    /// The arguments, with each list replaced by its items.
    pub fn flattened(&mut self, arguments: &[Argument<'db>]) -> Vec<Argument<'db>> {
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

    /// The functions that the arguments come to, through lists and choices.
    pub(super) fn pieces(&mut self, arguments: &[Argument<'db>]) -> Vec<Piece<'db>> {
        let mut pending: Vec<_> = arguments.iter().rev().map(|it| (it.clone(), true)).collect();
        let mut pieces = Vec::new();
        for _ in 0..MAX_ARGUMENTS {
            let Some((argument, is_sure)) = pending.pop() else { break };
            let is_spread = argument.source.is_some_and(|it| self.machine.is_spread(it));
            let source = argument.source.map(|it| self.machine.chosen(it));
            let argument = Argument { value: self.machine.force(argument.value), source };
            if let Some(parts) = self.parts_of(&argument) {
                let is_sure = is_sure && argument.value.options().len() == 1;
                pending.extend(parts.into_iter().rev().map(|it| (it, is_sure)));
                continue;
            }
            if let Value::Foreign(id) = argument.value {
                self.routers.middleware.insert(id);
            }
            let is_read = !is_spread && !matches!(argument.value, Value::Unknown | Value::Env(_));
            pieces.push(Piece { is_sure, is_read, ..argument.into() });
        }
        pieces
    }

    /// The items of a list, or the things that a choice picks from. `None` for a single value.
    fn parts_of(&mut self, argument: &Argument<'db>) -> Option<Vec<Argument<'db>>> {
        let from_values = |all: Vec<Value<'db>>| all.into_iter().map(Argument::from).collect();
        match &argument.value {
            Value::Nothing | Value::Bool(false) => Some(Vec::new()),
            Value::List(_) => self.machine.items(argument.value.clone()).map(from_values),
            Value::Either(options) => {
                if let Some(branches) = argument.source.and_then(|it| self.machine.branches(it)) {
                    return Some(from_values(branches.into_iter().map(Value::Lazy).collect()));
                }
                // Whichever function a factory returns, the factory is what the source names.
                let is_factory = !self.description.uses_plugins
                    && argument.source.is_some_and(|it| self.machine.made_by(it).is_some());
                let is_plain =
                    |it: &Value<'db>| self.is_function(it) && self.handle_of(it).is_none();
                if is_factory && options.iter().all(is_plain) {
                    return None;
                }
                let is_alone =
                    options.iter().filter(|it| !matches!(it, Value::Nothing)).count() == 1;
                let source = argument.source.filter(|_| is_alone || is_factory);
                Some(options.iter().map(|it| Argument { value: it.clone(), source }).collect())
            }
            other if let Some(parts) = self.composed(other) => Some(parts),
            // Hono's factory gives back the functions that it is given.
            other => self.machine.foreign_call(other).and_then(|(name, call)| {
                (name == "createHandlers").then(|| call.arguments.clone())
            }),
        }
    }

    pub fn property(&mut self, object: &Value<'db>, name: &str) -> Option<Argument<'db>> {
        let (properties, _) = self.machine.properties(object.clone());
        properties.into_iter().find(|(key, _)| **key == *name).map(|(_, value)| value.into())
    }

    pub fn prefix_in(&mut self, options: Value<'db>) -> Text {
        match self.machine.get(&options, "prefix") {
            Value::Nothing => Text::default(),
            prefix => self.one_path(prefix),
        }
    }

    pub fn one_path(&mut self, value: Value<'db>) -> Text {
        let path = self.machine.text(value).unwrap_or_else(Text::unknown);
        self.routers.gaps += usize::from(path.known().is_none());
        with_marked_gaps(&path, &self.routers.gaps.to_string())
    }

    pub fn paths(&mut self, value: Value<'db>) -> Vec<Text> {
        self.flattened(&[value.into()]).into_iter().map(|it| self.one_path(it.value)).collect()
    }

    /// An empty list stands for any method.
    pub fn methods(&mut self, value: Value<'db>) -> Option<Vec<Method>> {
        let names: Vec<String> =
            self.paths(value).iter().map(|it| it.text.to_uppercase()).collect();
        if names.iter().any(|name| name == "ALL") {
            return Some(Vec::new());
        }
        Some(names.iter().filter_map(|name| Method::named(name)).collect::<Vec<_>>())
            .filter(|it| !it.is_empty() && !names.iter().any(|name| name.contains(Text::GAP)))
    }

    /// Whether it is plainly no path: a function, or what a package exports or makes at once. A member of
    /// what it makes, as of a parsed environment, may well be a path.
    pub fn is_function(&self, value: &Value<'db>) -> bool {
        value.options().iter().all(|it| match it {
            Value::Foreign(id)
                if let Link::Member(object, _) = self.machine.foreign(*id).link
                    && self.routers.handles.contains_key(&object) =>
            {
                false
            }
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
