//! The options of a route or a group, and the macros that give some of them a meaning.

use agentsmap_code::definition::Definition;
use agentsmap_code::machine::{Argument, Site, Value};
use agentsmap_code::usage::Use;

use super::state::Reader;
use crate::servers::routers::{Extent, Handle, Piece, Route};

/// A macro may use others, this many levels down.
const MAX_MACROS: usize = 4;

impl<'db> Reader<'_, 'db> {
    /// Adds to `route` the middleware in `options`, and a doubt if any of them is not understood.
    pub(super) fn read_options(
        &mut self,
        handle: &Handle,
        options: &Value<'db>,
        route: &mut Route<'db>,
    ) {
        self.read_level(handle, options, route, (None, MAX_MACROS));
        let constraint = self.description.constraint_option;
        route.is_constrained |= constraint.is_some_and(|key| self.property(options, key).is_some());
        if let Some(index) =
            self.description.index_option.and_then(|key| self.property(options, key))
        {
            route.has_both_spellings =
                self.machine.text(index.value).is_none_or(|it| it.text != "slash");
        }
    }

    fn read_level(
        &mut self,
        handle: &Handle,
        options: &Value<'db>,
        route: &mut Route<'db>,
        (owner, levels): (Option<&Use>, usize),
    ) {
        let (description, start) = (self.description, route.middleware.len());
        for option in options.options() {
            let (properties, is_open) = self.machine.properties(option.clone());
            if is_open {
                route.doubt = Some("the options of a route could not be read".to_owned());
            }
            for (key, value) in properties {
                let macros = &self.routers.all[handle.router].macros;
                if let Some(phase) =
                    description.middleware_options.iter().position(|it| **it == *key)
                {
                    let pieces = self.pieces(&[Argument::from(value)]).into_iter();
                    route.middleware.extend(pieces.map(|it| Piece {
                        phase,
                        owner: owner.cloned(),
                        ..it
                    }));
                } else if let Some((name, definition)) =
                    macros.iter().rfind(|it| levels > 0 && *it.0.name == *key).cloned()
                {
                    let (definition, value) =
                        (self.machine.force(definition), self.machine.force(value));
                    let hooks = match (&definition, &value) {
                        (Value::Function(..), _) => {
                            self.machine.call(&definition, vec![value], &[])
                        }
                        (_, Value::Bool(false)) => Value::Nothing,
                        (_, Value::Bool(true)) => definition,
                        _ => Value::Either([Value::Nothing, definition].into()),
                    };
                    self.read_level(handle, &hooks, route, (Some(&name), levels - 1));
                } else if description.harmless_route_options.is_some_and(|it| !it.contains(&&*key))
                {
                    route.doubt = Some(format!("the option `{key}` is not understood"));
                }
            }
        }
        route.middleware[start..]
            .iter_mut()
            .for_each(|it| it.is_sure &= options.options().len() == 1);
    }

    /// Reads `macro({ name: definition })` and `macro(name, definition)`.
    pub(super) fn define_macros(&mut self, handle: &Handle, site: &Site<'db>) {
        let (definitions, is_open) = match &site.arguments[..] {
            [name, definition] if let Some(name) = self.machine.text(name.value.clone()) => {
                (vec![(name.text.into(), definition.value.clone())], false)
            }
            [all] => self.machine.properties(all.value.clone()),
            _ => (Vec::new(), true),
        };
        if is_open {
            self.doubt(handle, "a macro could not be read".to_owned(), Extent::NoHandler, site);
        }
        let file = self.machine.file_of(site.call);
        for (name, definition) in definitions {
            let used = Use::new((name.to_string(), Definition::in_file(file, &name)), &[]);
            self.routers.all[handle.router].macros.push((used, definition));
        }
    }

    pub(super) fn share_macros(&mut self, from: usize, to: usize) {
        for (name, definition) in self.routers.all[from].macros.clone() {
            let own = &mut self.routers.all[to].macros;
            own.retain(|it| it.0.name != name.name);
            own.push((name, definition));
        }
    }
}
