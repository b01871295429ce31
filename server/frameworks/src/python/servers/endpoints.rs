//! A handler, and the decorators that a request meets on its way to it.

use std::rc::Rc;

use agentsmap_code::usage::{Usage, of_python_function};
use agentsmap_python::machine::{Call, Function, Object, Text, Value};
use agentsmap_python::place;

use super::routers::{Guard, Route, Routers};
use super::uses::use_of;

pub(crate) struct Endpoint<'db> {
    /// What is left inside the decorators.
    pub core: Value,
    pub function: Option<Rc<Function<'db>>>,
    /// Outermost first.
    pub decorators: Vec<Guard>,
    /// The framework sees the function's own parameters, and not those of a wrapper.
    pub shows_signature: bool,
}

impl<'db> Routers<'db> {
    /// `value` is what `call` gives the framework. A decorator above the one that registers it is no part of that.
    pub fn endpoint(&self, mut value: Value, call: &Call<'db>) -> Endpoint<'db> {
        let (machine, mut decorators, mut shows_signature) = (&self.machine, Vec::new(), true);
        loop {
            let (wrapper, written, result, inner) =
                match (machine.unwrapped(value), machine.object(value)) {
                    (Some((maker, inner)), _) if self.is_handler(inner) => {
                        (maker, None, value, inner)
                    }
                    (_, Object::Decorated(it)) if self.is_of_router(it.result) => {
                        value = self.given(it.result).unwrap_or(it.inner);
                        continue;
                    }
                    (_, Object::Decorated(it)) => {
                        (it.decorator, Some((it.file, it.written)), it.result, it.inner)
                    }
                    (_, Object::Result(it)) => match self.given(value) {
                        Some(inner) => (it.callee, None, value, inner),
                        None => break,
                    },
                    _ => break,
                };
            value = inner;
            let is_plumbing = matches!(self.package_of(wrapper), Some("builtins" | "typing"));
            if result == inner || is_plumbing || self.is_of_router(result) {
                continue;
            }
            let is_sure = machine.function(result).is_some()
                || matches!(machine.object(result), Object::Result(_) | Object::Instance(_));
            shows_signature &= machine.alternatives(result).into_iter().all(|it| {
                let decorators = machine.function(it).map(|it| &it.syntax.decorators);
                let mut names =
                    decorators.into_iter().flatten().filter_map(|it| it.head().dotted());
                it == inner
                    || machine.call_of(it).is_some()
                    || names.any(|it| it.ends_with("wraps"))
            });
            let used = use_of(self.db, machine, wrapper, written);
            decorators.push(Guard::new(used, call, !is_sure));
        }
        Endpoint { core: value, function: machine.function(value), decorators, shows_signature }
    }

    /// A route to the endpoint, with its decorators and as yet no methods.
    pub fn route(&self, path: Text, endpoint: &Endpoint<'db>, call: &Call<'db>) -> Route {
        let function = endpoint.function.as_ref();
        let own = function.map(|it| {
            place(it.file, it.syntax.decorators.first().map_or(it.syntax.at, |it| it.head().at))
        });
        let usage = function.map(|it| of_python_function(self.db, it.file, it.syntax));
        Route {
            path,
            methods: None,
            place: own.unwrap_or_else(|| place(call.file, call.at)),
            guards: endpoint.decorators.clone(),
            usage: usage.unwrap_or(Usage { is_doubted: true, ..Usage::default() }),
            branch: call.branch,
            is_conditional: false,
            skips_router_guards: false,
        }
    }

    /// Whether it is the result of a router's own decorator, which returns what it is given.
    pub fn is_of_router(&self, value: Value) -> bool {
        let Some(call) = self.machine.call_of(value) else { return false };
        let callee = self.machine.call_of(call.callee).map_or(call.callee, |it| it.callee);
        self.holder(callee).is_some_and(|it| it.1.len() == 1)
    }

    /// The handler that a call which was not followed is given, as its only argument.
    fn given(&self, result: Value) -> Option<Value> {
        let call = self.machine.call_of(result)?;
        let [only] = &call.arguments.all[..] else { return None };
        self.is_handler(only.value).then_some(only.value)
    }

    fn is_handler(&self, mut value: Value) -> bool {
        while let Some(call) = self.machine.call_of(value) {
            // A method of a class of the project may make a view of that class.
            if self.machine.member(call.callee).is_some_and(|it| self.machine.class(it.0).is_some())
            {
                return true;
            }
            let [only] = &call.arguments.all[..] else { return false };
            value = only.value;
        }
        self.machine.function(value).is_some() || self.machine.class(value).is_some()
    }
}
