//! Lists of middleware, and the chains of calls that build middleware and server functions.

use agentsmap_code::definition::Definition;
use agentsmap_code::lookup::{Lookup, Meaning, Value};
use agentsmap_code::usage::{Usage, Use};
use agentsmap_code::{calls, flow};
use agentsmap_db::{Fact, File, Place};
use agentsmap_syntax::ExprKind;

use super::config::{config, is_package};
use crate::{Db, vite};

/// Middleware, in the order in which it runs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Stack {
    pub items: Vec<(Use, Place)>,
    /// A part of it could not be read.
    pub is_partial: bool,
}

impl Stack {
    /// The middleware in `list`, each after the middleware that it depends on.
    pub fn of<'db>(lookup: &Lookup<'db>, list: Fact<Value<'db>>) -> Self {
        let mut stack = Self::default();
        stack.add(lookup, list);
        stack
    }

    pub fn add<'db>(&mut self, lookup: &Lookup<'db>, list: Fact<Value<'db>>) {
        let items = list.and_then(|it| lookup.items(it));
        self.is_partial |= items.is_unknown();
        for item in items.known().unwrap_or_default() {
            let value = lookup.unfold(item.value);
            let (named, arguments) = match &value.expr.kind {
                ExprKind::Call(call) => (&call.callee, &call.arguments[..]),
                _ => (value.expr, &[][..]),
            };
            let chain = Chain::of(lookup, value);
            let used = match Definition::of(lookup.db, value.file, named) {
                _ if item.is_opaque_spread => None,
                Some(named) => Some(Use::new(named, arguments)),
                None => chain.as_ref().map(|_| Use::inline()),
            };
            let Some(used) = used else {
                self.is_partial = true;
                continue;
            };
            let needed = chain.map(|it| it.lists).unwrap_or_default();
            lookup.once(value.file, &format!("middleware {}", value.expr.at.0), None, || {
                lookup.descend(|| {
                    needed.into_iter().for_each(|list| self.add(lookup, Fact::Known(list)));
                    Some(())
                })
            });
            if used.is_inline() || self.items.iter().all(|it| it.0.definition != used.definition) {
                self.items.push((used, value.place()));
            }
        }
    }

    /// Puts it around a handler.
    pub fn wrap(&self, usage: &mut Usage) {
        let outer = self.items.iter().map(|it| it.0.clone());
        usage.wrappers.retain(|own| {
            own.is_inline() || self.items.iter().all(|it| it.0.definition != own.definition)
        });
        usage.wrappers.splice(..0, outer);
        usage.is_doubted |= self.is_partial;
        usage.is_whole &= !self.is_partial && self.items.iter().all(|it| !it.0.is_inline());
    }
}

/// A chain such as `createServerFn().middleware([a]).handler(f)`, also through constants and factories.
pub(super) struct Chain<'db> {
    /// The function of Start with which it begins.
    pub start: String,
    /// What each call of `middleware` is given, in order.
    pub lists: Vec<Value<'db>>,
}

impl<'db> Chain<'db> {
    pub fn of(lookup: &Lookup<'db>, value: Value<'db>) -> Option<Self> {
        let Meaning::Value(value) = lookup.follow(value) else { return None };
        let ExprKind::Call(call) = &value.expr.kind else { return None };
        lookup.inside(&value, || {
            match (lookup.follow(value.part(&call.callee)), &call.callee.kind) {
                (Meaning::Package { specifier, mut path }, _) if is_package(specifier) => {
                    Some(Self { start: path.pop()?, lists: Vec::new() })
                }
                (_, ExprKind::Member(object, name)) => {
                    let mut chain = Self::of(lookup, value.part(object))?;
                    let list = call.arguments.first().filter(|_| name == "middleware");
                    chain.lists.extend(list.map(|it| value.part(it)));
                    Some(chain)
                }
                // A builder can itself be called, to give it other options.
                (Meaning::Value(callee), _) => {
                    Self::of(lookup, returned(lookup, callee).unwrap_or(callee))
                }
                _ => None,
            }
        })
    }
}

/// What a function with a single `return` gives.
pub(super) fn returned<'db>(lookup: &Lookup<'db>, function: Value<'db>) -> Option<Value<'db>> {
    let function = lookup.settle(function)?;
    let ExprKind::Function(written) = &function.expr.kind else { return None };
    let [exit] = &flow(lookup.db, function.file)[written.body?].exits[..] else { return None };
    Some(function.part(exit.value.as_ref()?))
}

/// What `createStart` adds under `key`, for the whole app.
#[salsa::tracked]
pub(super) fn global(db: &dyn Db, root: File, key: &'static str) -> Stack {
    let Some(file) = start_file(db, root) else { return Stack::default() };
    let sites = calls::of_import(db, file, "createStart", is_package);
    let Some(function) = sites.first().and_then(|it| it.call().arguments.first()) else {
        return Stack::default();
    };
    let lookup = Lookup::in_flows(db, file);
    let options = Fact::from(returned(&lookup, Value::new(file, function)));
    Stack::of(&lookup, options.and_then(|it| lookup.property(it, key)))
}

pub(super) fn start_file(db: &dyn Db, root: File) -> Option<File> {
    vite::script(db, config(db, root).src, "start")
}
