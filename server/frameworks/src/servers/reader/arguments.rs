//! The paths, methods and middleware among a call's arguments.

use agentsmap_code::machine::{Argument, Text, Value};
use agentsmap_protocol::Method;

use super::state::Reader;

impl<'db> Reader<'_, 'db> {
    /// The arguments, with each list replaced by its items.
    pub fn flattened(&mut self, arguments: &[Argument<'db>]) -> Vec<Argument<'db>> {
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

    pub fn middleware_in(&mut self, options: &Value<'db>) -> Vec<Argument<'db>> {
        let keys = self.description.middleware_options.iter();
        let listed: Vec<_> = keys.filter_map(|key| self.property(options, key)).collect();
        self.flattened(&listed)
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
        self.machine.text(value).unwrap_or_else(Text::unknown)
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
            .filter(|it| !it.is_empty())
    }

    /// Whether it is plainly no path: a function, or what a package exports or makes at once. A member of
    /// what it makes, as of a parsed environment, may well be a path.
    pub fn is_function(&self, value: &Value<'db>) -> bool {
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
