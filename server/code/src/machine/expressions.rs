//! The value of an expression.

use std::rc::Rc;

use agentsmap_syntax::{ArrayItem, Expr, ExprKind, Key, Operator, Property};

use super::state::{Machine, Object};
use super::value::{Foreign, FrameId, Lazy, Link, Text, Value};

const MAX_TEXT_BYTES: usize = 1 << 12;

impl<'db> Machine<'db> {
    pub fn force(&mut self, value: Value<'db>) -> Value<'db> {
        match value {
            Value::Lazy(lazy) => {
                let forced = self.descend(|this| {
                    let next = this.step(lazy);
                    this.force(next)
                });
                forced.unwrap_or(Value::Unknown)
            }
            other => other,
        }
    }

    pub fn evaluate(&mut self, frame: FrameId, expr: &'db Expr) -> Value<'db> {
        self.force(Value::Lazy(Lazy { expr, frame }))
    }

    /// One step towards the value. A name or a member gives the expression that it stands for.
    pub(super) fn step(&mut self, Lazy { expr, frame }: Lazy<'db>) -> Value<'db> {
        match &expr.kind {
            ExprKind::Str(text) => Value::Text(Text::of(text)),
            ExprKind::Bool(flag) => Value::Bool(*flag),
            ExprKind::Nothing => Value::Nothing,
            ExprKind::Concat(parts) => {
                let mut joined = Text::default();
                for part in parts {
                    let value = self.evaluate(frame, part);
                    joined.push(&self.text(value).unwrap_or_else(Text::unknown));
                }
                if joined.text.len() > MAX_TEXT_BYTES {
                    Value::Unknown
                } else {
                    Value::Text(joined)
                }
            }
            ExprKind::Name(name) => self.name(frame, name),
            ExprKind::Local(id) => self.variable(frame, &self.frame(frame).flow[*id]),
            ExprKind::This => self
                .chain(frame)
                .find_map(|it| self.frame(it).this.clone())
                .unwrap_or(Value::Unknown),
            // `import.meta` is no name, and only its `env` matters.
            ExprKind::Member(object, name) if object.kind == ExprKind::Unknown && name == "env" => {
                Value::Global("process.env".into())
            }
            ExprKind::Member(object, name) => {
                let object = self.evaluate(frame, object);
                self.member(&object, name)
            }
            ExprKind::Index(object, key) => {
                let (object, key) = (self.evaluate(frame, object), self.evaluate(frame, key));
                match self.text(key).as_ref().and_then(Text::known) {
                    Some(key) => self.member(&object, key),
                    None => self.any_member(&object),
                }
            }
            ExprKind::Array(items) => self.array(frame, items),
            ExprKind::Object(properties) => self.object(frame, properties),
            ExprKind::Function(function) => Value::Function(function, frame),
            ExprKind::Result(id) => self.result(frame, *id),
            ExprKind::Operation(operator, operands) => self.operation(frame, *operator, operands),
            _ => Value::Unknown,
        }
    }

    /// The member, which may still be lazy.
    pub fn member(&mut self, object: &Value<'db>, name: &str) -> Value<'db> {
        if let Some(value) = self.attached(object, name) {
            return value;
        }
        match object {
            Value::Lazy(_) => {
                let object = self.force(object.clone());
                self.member(&object, name)
            }
            Value::Object(id) => {
                match (self.objects[id.0].get(name), self.objects[id.0].class.clone()) {
                    (Some(value), _) => value.clone(),
                    (None, Some(class)) => self.class_member(&class, name, object.clone()),
                    (None, None) if self.objects[id.0].is_open => Value::Unknown,
                    (None, None) => Value::Nothing,
                }
            }
            Value::Class(..) => self.class_member(object, name, object.clone()),
            Value::List(id) => {
                let item = name.parse().ok().and_then(|at: usize| self.lists[id.0].items.get(at));
                item.cloned().unwrap_or(Value::Unknown)
            }
            Value::Module(file) => self.export(*file, name),
            Value::Global(path) if ["process.env", "Bun.env"].contains(&&**path) => {
                Value::Env(name.into())
            }
            Value::Global(path) => Value::Global(format!("{path}.{name}").into()),
            // A package that extends an app may give it back, as in `extend(app).app`.
            Value::Foreign(_)
                if name == "app"
                    && let Some(app) = self.logged_argument(object) =>
            {
                app
            }
            Value::Foreign(id) => {
                let link = Link::Member(*id, name.into());
                Value::Foreign(self.add_foreign(Foreign { link, ..self.foreign(*id).clone() }))
            }
            Value::Either(options) => {
                let present = options.iter().filter(|it| !matches!(it, Value::Nothing));
                Value::either(present.map(|option| self.get(option, name)).collect())
            }
            Value::Nothing => Value::Nothing,
            _ => Value::Unknown,
        }
    }

    pub fn get(&mut self, object: &Value<'db>, name: &str) -> Value<'db> {
        let member = self.member(object, name);
        self.force(member)
    }

    /// `None` unless it is one string, whatever the conditions.
    pub fn text(&mut self, value: Value<'db>) -> Option<Text> {
        let value = self.force(value);
        let mut texts = value
            .options()
            .iter()
            .map(|it| if let Value::Text(text) = it { Some(text) } else { None });
        let first = texts.next()??;
        texts.all(|other| other == Some(first)).then(|| first.clone())
    }

    /// The items of a list, which may still be lazy.
    pub fn items(&mut self, value: Value<'db>) -> Option<Vec<Value<'db>>> {
        let Value::List(id) = self.force(value) else { return None };
        Some(self.lists[id.0].items.clone())
    }

    /// The properties of an object or the exports of a module, and whether there may be more.
    pub fn properties(&mut self, value: Value<'db>) -> (Vec<(Rc<str>, Value<'db>)>, bool) {
        match self.force(value) {
            Value::Object(id) => {
                (self.objects[id.0].properties.clone(), self.objects[id.0].is_open)
            }
            Value::Module(file) => self.exports(file),
            Value::Nothing | Value::Bool(false) => (Vec::new(), false),
            _ => (Vec::new(), true),
        }
    }

    /// A member by an unknown key is one of those that there are.
    fn any_member(&mut self, object: &Value<'db>) -> Value<'db> {
        match (object, self.properties(object.clone())) {
            (Value::Foreign(id), _) if self.foreign(*id).is_logged => {
                self.member(object, &Text::unknown().text)
            }
            (_, (properties, false)) => {
                Value::either(properties.into_iter().map(|(_, value)| self.force(value)).collect())
            }
            _ => Value::Unknown,
        }
    }

    fn array(&mut self, frame: FrameId, written: &'db [ArrayItem]) -> Value<'db> {
        let mut items = Vec::new();
        for item in written {
            let value = Value::Lazy(Lazy { expr: &item.value, frame });
            let spread = item.spread.then(|| self.items(value.clone())).flatten();
            if item.spread && spread.is_none() {
                self.spreads.insert(&raw const item.value);
            }
            items.extend(spread.unwrap_or_else(|| vec![value]));
        }
        self.add_list(items)
    }

    fn object(&mut self, frame: FrameId, written: &'db [Property]) -> Value<'db> {
        let mut object = Object::default();
        for property in written {
            let value = Value::Lazy(Lazy { expr: &property.value, frame });
            match &property.key {
                Key::Name(name) => object.set(name, value),
                Key::Spread => {
                    let (properties, is_open) = self.properties(value);
                    properties.into_iter().for_each(|(name, value)| object.set(&name, value));
                    object.is_open |= is_open;
                }
                Key::Unknown => object.is_open = true,
            }
        }
        Value::Object(self.add_object(object))
    }

    fn operation(
        &mut self,
        frame: FrameId,
        operator: Operator,
        operands: &'db [Expr],
    ) -> Value<'db> {
        let Some(first) = operands.first().map(|first| self.evaluate(frame, first)) else {
            return Value::Unknown;
        };
        // A helper that reads an env var often has another source in the browser.
        let first = match first
            .options()
            .iter()
            .filter(|it| !matches!(it, Value::Nothing | Value::Global(_)))
            .collect::<Vec<_>>()[..]
        {
            [variable @ Value::Env(_)] => variable.clone(),
            _ => first,
        };
        let lazy = |at: usize| {
            operands.get(at).map_or(Value::Unknown, |expr| Value::Lazy(Lazy { expr, frame }))
        };
        // The default of an env var is what a fresh checkout runs with.
        let mut default = |name: &str, value: Value<'db>| match self.force(value) {
            Value::Text(mut text) => {
                text.defaults.push(name.to_owned());
                Value::Text(text)
            }
            Value::Env(other) => Value::Env(other),
            _ => Value::Unknown,
        };
        match (operator, &first, first.truth()) {
            (Operator::Or | Operator::Coalesce, Value::Env(name), _) => default(name, lazy(1)),
            (Operator::Choice, Value::Env(name), _)
                if matches!(&operands.get(2).map(|it| &it.kind), Some(ExprKind::Str(_))) =>
            {
                default(name, lazy(2))
            }
            (Operator::Or, Value::Text(text), None) if text.text.is_empty() => {
                text.defaults.first().map_or(Value::Unknown, |name| default(name, lazy(1)))
            }
            (Operator::Or | Operator::Coalesce, Value::Text(text), None)
                if text.known().is_some() =>
            {
                first
            }
            (Operator::Not, _, truth) => truth.map_or(Value::Unknown, |truth| Value::Bool(!truth)),
            (Operator::Coalesce, Value::Nothing, _)
            | (Operator::Or, _, Some(false))
            | (Operator::And | Operator::Choice, _, Some(true)) => lazy(1),
            (Operator::Choice, _, Some(false)) => lazy(2),
            (Operator::Or | Operator::Coalesce | Operator::And, _, Some(_)) => first,
            (Operator::Or | Operator::Coalesce, ..) => {
                Value::either(vec![first.clone(), self.force(lazy(1))])
            }
            (Operator::And, ..) => Value::either(vec![Value::Nothing, self.force(lazy(1))]),
            (Operator::Choice, ..) => Value::either(vec![self.force(lazy(1)), self.force(lazy(2))]),
            (Operator::Equal | Operator::Unequal, ..) => {
                let is_equal = match (&first, &self.force(lazy(1))) {
                    (a @ Value::Text(x), b @ Value::Text(y)) => {
                        a.truth().and(b.truth()).map(|_| x == y)
                    }
                    (Value::Bool(a), Value::Bool(b)) => Some(a == b),
                    (Value::Nothing, other) | (other, Value::Nothing) => {
                        other.truth().map(|_| matches!(other, Value::Nothing))
                    }
                    _ => None,
                };
                is_equal
                    .map_or(Value::Unknown, |it| Value::Bool(it == (operator == Operator::Equal)))
            }
        }
    }
}
