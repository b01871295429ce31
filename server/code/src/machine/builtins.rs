//! The few functions of JavaScript itself that set-up code builds its paths and tables with.

use std::rc::Rc;

use super::state::{Machine, Object};
use super::value::{Argument, Condition, ForeignId, Link, Site, Text, Value};

impl<'db> Machine<'db> {
    /// `None` if `name` is no built-in method of `object`.
    pub(super) fn builtin_method(
        &mut self,
        object: &Value<'db>,
        name: &str,
        site: &Site<'db>,
    ) -> Option<Value<'db>> {
        let argument =
            |at: usize| site.arguments.get(at).map_or(Value::Nothing, |it| it.value.clone());
        let is_logged = self.is_logged(object, 0);
        // Any other logged value may have an `apply` of its own.
        let is_method = is_logged
            && matches!(object, Value::Foreign(id) if matches!(self.foreign(*id).link, Link::Member(..)));
        Some(match (object, name) {
            // A promise is taken for its value, as `await` is.
            (_, "then") => self.apply(argument(0), vec![object.clone()], &site.conditions),
            (_, "catch" | "finally") => object.clone(),
            (Value::Function(..) | Value::Bound(_), "bind") if site.arguments.len() == 1 => {
                Value::Bound(Rc::new((object.clone(), self.force(argument(0)))))
            }
            // A method of a logged value is taken to be bound to the value that it was read from.
            (Value::Foreign(_), "bind") if is_method && site.arguments.len() == 1 => object.clone(),
            (Value::Foreign(id), "call") if is_method => {
                let arguments = site.arguments.iter().skip(1).cloned().collect();
                let conditions = site.conditions.clone();
                self.call_foreign(*id, &Site { arguments, call: site.call, conditions }, true)
            }
            (Value::Foreign(id), "apply") if is_method => self.call_with(*id, argument(1), site),
            (Value::List(id), "pop" | "shift" | "unshift" | "splice") => {
                let (mut items, is_certain) =
                    (self.lists[id.0].items.clone(), site.conditions.is_empty());
                let given = site.arguments.iter().map(|it| it.value.clone());
                let taken = match name {
                    "pop" if is_certain => items.pop(),
                    "shift" if is_certain => (!items.is_empty()).then(|| items.remove(0)),
                    "unshift" if is_certain => {
                        items.splice(..0, given);
                        None
                    }
                    // Any item may have gone, and any that is given may have come.
                    _ => {
                        let added = given.skip(if name == "splice" { 2 } else { 0 });
                        let optional = |it| Value::either(vec![Value::Nothing, self.force(it)]);
                        items = added.chain(items).map(optional).collect();
                        None
                    }
                };
                self.lists[id.0].items = items;
                taken.unwrap_or(Value::Unknown)
            }
            (Value::Text(text), "includes" | "startsWith" | "endsWith") => {
                let part = self.text(argument(0)).filter(|_| text.defaults.is_empty());
                match (text.known(), part.as_ref().and_then(Text::known)) {
                    (Some(text), Some(part)) if site.arguments.len() == 1 => {
                        Value::Bool(match name {
                            "includes" => text.contains(part),
                            "startsWith" => text.starts_with(part),
                            _ => text.ends_with(part),
                        })
                    }
                    _ => Value::Unknown,
                }
            }
            (Value::List(id), "push") => {
                for argument in &site.arguments {
                    let is_certain = site.conditions.is_empty();
                    let value = argument.value.clone();
                    let value = if is_certain {
                        value
                    } else {
                        Value::either(vec![Value::Nothing, self.force(value)])
                    };
                    self.lists[id.0].items.push(value);
                }
                Value::Unknown
            }
            (Value::List(id), _) => self.list_method(self.lists[id.0].items.clone(), name, site),
            (Value::Text(text), _) => {
                self.text_method(text, name, site).map_or(Value::Unknown, Value::Text)
            }
            (_, "forEach" | "map") if !is_logged => {
                let conditions =
                    [&site.conditions[..], &[self.new_condition(site.call.frame)]].concat();
                self.apply(argument(0), vec![Value::Unknown], &conditions);
                Value::Unknown
            }
            _ => return None,
        })
    }

    pub(super) fn builtin_function(
        &mut self,
        name: &str,
        site: &Site<'db>,
        gets_logged: bool,
    ) -> Value<'db> {
        let first = site.arguments.first().map_or(Value::Nothing, |it| it.value.clone());
        match name {
            "require" | "import" => self.load_by(site).unwrap_or(Value::Unknown),
            "Object.freeze" | "Promise.resolve" | "Promise.all" | "Array.from" | "String"
                if site.arguments.len() == 1 =>
            {
                first
            }
            "Reflect.apply"
                if let [_, _, list] = &site.arguments[..]
                    && let Value::Foreign(id) = self.force(first.clone())
                    && self.foreign(id).is_logged =>
            {
                self.call_with(id, list.value.clone(), site)
            }
            "Object.keys" | "Object.values" | "Object.entries" => {
                let (properties, is_open) = self.properties(first);
                let item = |(key, value): (Rc<str>, Value<'db>)| match name {
                    "Object.keys" => Value::Text(Text::of(&key)),
                    "Object.values" => value,
                    _ => self.add_list(vec![Value::Text(Text::of(&key)), value]),
                };
                let items = properties
                    .into_iter()
                    .map(item)
                    .chain(is_open.then_some(Value::Unknown))
                    .collect();
                self.add_list(items)
            }
            "Object.assign" => {
                let target = match self.force(first) {
                    Value::Object(id) => id,
                    other => {
                        for argument in site.arguments.iter().skip(1) {
                            for (name, value) in self.properties(argument.value.clone()).0 {
                                self.attach(&other, &name, value);
                            }
                        }
                        return other;
                    }
                };
                for argument in site.arguments.iter().skip(1) {
                    let (properties, is_open) = self.properties(argument.value.clone());
                    let object: &mut Object<'db> = &mut self.objects[target.0];
                    properties.into_iter().for_each(|(name, value)| object.set(&name, value));
                    object.is_open |= is_open;
                }
                Value::Object(target)
            }
            // As `Bun.serve(app)` does, another global may take a logged value over.
            _ if gets_logged => self.call_outside(name, site),
            _ => {
                self.run_callbacks(site);
                Value::Unknown
            }
        }
    }

    /// Calls a logged value with the items of `list` as its arguments.
    fn call_with(&mut self, callee: ForeignId, list: Value<'db>, site: &Site<'db>) -> Value<'db> {
        let items = self.items(list).unwrap_or_else(|| vec![Value::Unknown; 2]);
        let arguments = items.into_iter().map(Argument::from).collect();
        let conditions = site.conditions.clone();
        self.call_foreign(callee, &Site { arguments, call: site.call, conditions }, true)
    }

    fn apply(
        &mut self,
        function: Value<'db>,
        arguments: Vec<Value<'db>>,
        conditions: &[Condition],
    ) -> Value<'db> {
        let (function, is_live) =
            (self.force(function), arguments.iter().any(|it| self.is_logged(it, 1)));
        self.invoke(
            &function,
            None,
            arguments.into_iter().map(Argument::from).collect(),
            conditions.to_vec(),
            is_live,
        )
    }

    fn list_method(&mut self, items: Vec<Value<'db>>, name: &str, site: &Site<'db>) -> Value<'db> {
        let first = site.arguments.first().map_or(Value::Nothing, |it| it.value.clone());
        let each = |this: &mut Self, item: &Value<'db>| {
            let mut conditions = site.conditions.clone();
            // An item that was added under a condition passes that on.
            let item = match item.options() {
                [Value::Nothing, item] => {
                    conditions.push(this.new_condition(site.call.frame));
                    item
                }
                _ => item,
            };
            this.apply(first.clone(), vec![item.clone(), Value::Unknown], &conditions)
        };
        let result = match name {
            "forEach" | "map" => items.iter().map(|item| each(self, item)).collect(),
            "flatMap" | "flat" | "concat" => {
                let mut all = items.clone();
                match name {
                    "flatMap" => all = items.iter().map(|item| each(self, item)).collect(),
                    "concat" => all.extend(site.arguments.iter().map(|it| it.value.clone())),
                    _ => {}
                }
                all.into_iter()
                    .flat_map(|it| self.items(it.clone()).unwrap_or_else(|| vec![it]))
                    .collect()
            }
            "filter" => {
                let is_boolean =
                    matches!(self.force(first.clone()), Value::Global(name) if &*name == "Boolean");
                let keep = |item: &Value<'db>| {
                    let verdict = if is_boolean { item.clone() } else { each(self, item) };
                    match self.force(verdict).truth() {
                        Some(is_kept) => is_kept.then(|| item.clone()),
                        None if is_boolean => Some(item.clone()),
                        None => Some(Value::either(vec![Value::Nothing, self.force(item.clone())])),
                    }
                };
                items.iter().filter_map(keep).collect()
            }
            "reduce" => {
                let start = site.arguments.get(1).map_or(Value::Unknown, |it| it.value.clone());
                let step = |sum: Value<'db>, item: Value<'db>| {
                    let sum = self.force(sum);
                    self.apply(first.clone(), vec![sum, item], &site.conditions)
                };
                return items.into_iter().fold(start, step);
            }
            "join" => {
                let (mut joined, gap) =
                    (Text::default(), self.text(first).unwrap_or_else(Text::unknown));
                for (at, item) in items.into_iter().enumerate() {
                    joined.push(&if at > 0 { gap.clone() } else { Text::default() });
                    joined.push(&self.text(item).unwrap_or_else(Text::unknown));
                }
                return Value::Text(joined);
            }
            _ => return Value::Unknown,
        };
        self.add_list(result)
    }

    fn text_method(&mut self, text: &Text, name: &str, site: &Site<'db>) -> Option<Text> {
        if let ("slice" | "substring", [start]) = (name, &site.arguments[..]) {
            let known = text.known().filter(|it| it.is_ascii())?;
            let start: usize = self.source_text(start.source?).parse().ok()?;
            return Some(text.with(known.get(start..)?));
        }
        let mut argument = |at: usize| {
            self.text(site.arguments.get(at)?.value.clone()).filter(|it| it.known().is_some())
        };
        Some(text.with(match name {
            "toLowerCase" => text.text.to_lowercase(),
            "toUpperCase" => text.text.to_uppercase(),
            "trim" | "toString" => text.text.trim().to_owned(),
            // Whatever the pattern, there is nothing in an empty text to take out.
            "replace" if text.text.is_empty() && argument(1)?.text.is_empty() => String::new(),
            "replace" => text.known()?.replacen(&argument(0)?.text, &argument(1)?.text, 1),
            _ => return None,
        }))
    }
}
