//! Calls: the project's functions and classes are followed, and all others are logged.

use std::rc::Rc;

use agentsmap_db::File;

use super::statements::End;
use super::{Argument, Arguments, Call, Function, Item, MAX_STEPS, Machine, Object, Text, Value};
use crate::syntax::{At, Spread};

/// How many calls of one function may be open at once.
const MAX_RECURSION: usize = 4;

impl<'db> Machine<'db> {
    /// Calls `callee` as if the call stood at this place.
    pub fn call(&mut self, callee: Value, arguments: Arguments<'db>, file: File, at: At) -> Value {
        self.sites.insert((file, at));
        self.step(file, |this| this.dispatch(callee, arguments, file, at)).unwrap_or(Value::UNKNOWN)
    }

    fn dispatch(
        &mut self,
        callee: Value,
        mut arguments: Arguments<'db>,
        file: File,
        at: At,
    ) -> Value {
        match self.object(callee).clone() {
            Object::Function(function) => {
                // Recursion gets a part of the steps, so that the app can still be set up after it.
                let most = if self.steps < MAX_STEPS / 4 { MAX_RECURSION } else { 1 };
                if self.stack.iter().filter(|it| **it == callee).count() < most {
                    self.stack.push(callee);
                    let inner = arguments
                        .positional()
                        .map(|it| it.value)
                        .find(|it| self.may_be_handler(*it));
                    let first_new = Value(self.objects.len() as u32);
                    let result = self.enter(&function, arguments);
                    if let Some(inner) =
                        inner.filter(|_| result >= first_new && self.function(result).is_some())
                    {
                        self.wrapped.insert(result, (callee, inner));
                    }
                    self.stack.pop();
                    return result;
                } else if most < MAX_RECURSION {
                    self.gap(file, "its set-up recurses too much to follow".to_owned());
                }
            }
            Object::Bound(function, receiver) => {
                arguments.all.insert(0, Argument { name: None, value: receiver, written: None });
                return self.call(function, arguments, file, at);
            }
            Object::Decorated(layer) => {
                let is_followed = self.function(layer.result).is_some();
                return self.call(
                    if is_followed { layer.result } else { layer.inner },
                    arguments,
                    file,
                    at,
                );
            }
            Object::Class(_) => return self.instantiate(callee, arguments, file, at),
            Object::Instance(_) if self.inherited(callee, "__call__").is_some() => {
                let method = self.attribute(callee, "__call__");
                return self.call(method, arguments, file, at);
            }
            Object::Either(..) => {
                let all = self.alternatives(callee).into_iter();
                let each =
                    |it| self.conditionally(|this| this.call(it, arguments.clone(), file, at));
                let results: Vec<Value> = all.map(each).collect();
                return results
                    .into_iter()
                    .reduce(|a, b| self.either(a, b))
                    .unwrap_or(Value::UNKNOWN);
            }
            _ => {
                if let Some(result) = self.built_in(callee, &arguments, file, at) {
                    return result;
                }
            }
        }
        let variable = self.reads_os_env(callee, &arguments);
        let variable = variable.or_else(|| (self.setup.reads_env)(self, callee, &arguments));
        let result = Value(self.objects.len() as u32);
        let call = Rc::new(Call { callee, arguments, result, file, at, branch: self.branch });
        self.calls.push(call.clone());
        self.make(Object::Result(call));
        variable.map_or(result, |(name, default)| self.make(Object::Default(name.into(), default)))
    }

    fn may_be_handler(&self, value: Value) -> bool {
        self.function(value).is_some() || self.call_of(value).is_some()
    }

    fn reads_os_env(&self, callee: Value, arguments: &Arguments<'db>) -> Option<(String, Value)> {
        self.path(callee).filter(|it| ["os.getenv", "os.environ.get"].contains(it))?;
        let name = self.string(arguments.get(0, "key")?)?;
        Some((name.to_owned(), arguments.get(1, "default").unwrap_or(Value::NONE)))
    }

    fn enter(&mut self, function: &Function<'db>, arguments: Arguments<'db>) -> Value {
        let scope = self.open_scope(function.file, Some(function.closure));
        let (mut positional, mut named): (Vec<_>, Vec<_>) =
            arguments.all.into_iter().partition(|it| it.name.is_none());
        if self.frame(function.closure).class.is_some() {
            self.frame_mut(scope).receiver = positional.first().map(|it| it.value);
        }
        for parameter in &function.syntax.parameters {
            let given = named.iter().position(|it| it.name.as_deref() == Some(&parameter.name));
            let value = match (parameter.spread, given, &parameter.default) {
                (Spread::Items, ..) => {
                    let rest = positional.drain(..).map(|it| Item::of(it.value)).collect();
                    self.make_list(rest, arguments.is_open)
                }
                (Spread::Entries, ..) => {
                    let dict = self.make_dict();
                    for Argument { name, value, .. } in named.drain(..) {
                        let key = self.make_text(Text::plain(name.as_deref().unwrap_or_default()));
                        self.put(dict, Item { key, ..Item::of(value) });
                    }
                    self.change(dict, |items| items.is_open = arguments.is_open);
                    dict
                }
                (_, Some(index), _) => named.remove(index).value,
                _ if !positional.is_empty() => positional.remove(0).value,
                (_, _, Some(default)) if !arguments.is_open => {
                    self.eval(function.signature, default)
                }
                _ => Value::UNKNOWN,
            };
            self.bind(scope, &parameter.name, value);
        }
        let outer = std::mem::take(&mut self.returned);
        if self.block(scope, &function.syntax.body) < End::Return {
            self.returned.push(Value::NONE);
        }
        let results = std::mem::replace(&mut self.returned, outer);
        results.into_iter().reduce(|a, b| self.either(a, b)).unwrap_or(Value::UNKNOWN)
    }

    fn instantiate(
        &mut self,
        class: Value,
        arguments: Arguments<'db>,
        file: File,
        at: At,
    ) -> Value {
        let instance = self.make(Object::Instance(class));
        if self.inherited(class, "__init__").is_none() {
            // A class with fields and no `__init__`, such as a dataclass, takes them as its arguments.
            for (position, name) in self.fields(class).into_iter().enumerate() {
                if let Some(value) = arguments.get(position, name) {
                    self.set_attribute(instance, name, value);
                }
            }
        }
        let initializer = self.attribute(instance, "__init__");
        self.call(initializer, arguments, file, at);
        instance
    }
}
