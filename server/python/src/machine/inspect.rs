//! The questions that a reader asks of a value. None of them evaluates anything.

use std::rc::Rc;

use agentsmap_db::File;

use super::{Call, Class, Decorated, Function, Item, Items, Machine, Object, Text, Value};
use crate::syntax::At;

/// How many alternatives of one value are told apart.
const MAX_ALTERNATIVES: usize = 16;

impl<'db> Machine<'db> {
    /// The value itself, or its default if an env var may replace it.
    pub fn usual(&self, mut value: Value) -> Value {
        while let Object::Default(_, inner) = self.object(value) {
            value = *inner;
        }
        value
    }

    /// Each value that it may be.
    pub fn alternatives(&self, value: Value) -> Vec<Value> {
        let (mut found, mut open) = (Vec::new(), vec![value]);
        for _ in 0..MAX_ALTERNATIVES * 2 {
            let Some(value) = open.pop() else { return found };
            match self.object(value) {
                Object::Either(one, other) => open.extend([*other, *one]),
                _ => found.extend((!found.contains(&value)).then_some(value)),
            }
        }
        found.push(Value::UNKNOWN);
        found
    }

    /// The value as `str` would give it, with a gap for what is not known.
    pub fn text(&self, value: Value) -> Text {
        let mut text = match self.object(self.usual(value)) {
            Object::Str(text) => Text::clone(text),
            Object::Int(number) => Text::plain(number.to_string()),
            _ => return Text::gap(),
        };
        if let Object::Default(name, _) = self.object(value) {
            text.push(&Text { text: String::new(), defaults: vec![name.to_string()] });
        }
        text
    }

    /// A string that is known in full, perhaps as a default.
    pub fn string(&self, value: Value) -> Option<&str> {
        match self.object(self.usual(value)) {
            Object::Str(text) if text.is_whole() => Some(&text.text),
            _ => None,
        }
    }

    /// What a list or a dict holds. Anything else gives no items, and is open.
    pub fn items(&self, value: Value) -> Items {
        let own = |value: Value| {
            let mut items = match self.object(self.usual(value)) {
                Object::List(items) | Object::Dict(items) => Items::clone(items),
                Object::None => Items::default(),
                _ => Items { is_open: true, ..Items::default() },
            };
            if self.usual(value) != value {
                items.is_open = true;
                items.all.iter_mut().for_each(|it| it.is_conditional = true);
            }
            items
        };
        let is_same =
            |a: &Item, b: &Item| a.value == b.value && self.equals(a.key, b.key) == Some(true);
        let joined = self.alternatives(value).into_iter().map(own).reduce(|mut one, other| {
            for item in &mut one.all {
                item.is_conditional |=
                    !other.all.iter().any(|it| is_same(it, item) && !it.is_conditional);
            }
            for item in other.all {
                let is_new = !one.all.iter().any(|it| is_same(it, &item));
                one.all.extend(is_new.then_some(Item { is_conditional: true, ..item }));
            }
            Items { is_open: one.is_open || other.is_open, ..one }
        });
        joined.unwrap_or_default()
    }

    /// The value of a dict for a string key.
    pub fn entry(&self, dict: Value, key: &str) -> Option<Item> {
        self.items(dict).all.into_iter().rfind(|it| self.string(it.key) == Some(key))
    }

    /// `None` if it is not known, or if an env var may change it.
    pub fn truth(&self, value: Value) -> Option<bool> {
        match self.object(value) {
            Object::None => Some(false),
            Object::Bool(flag) => Some(*flag),
            Object::Int(number) => Some(*number != 0),
            Object::Str(it) if it.is_whole() && it.defaults.is_empty() => Some(!it.text.is_empty()),
            Object::List(it) | Object::Dict(it) => match it.all.iter().any(|it| !it.is_conditional)
            {
                true => Some(true),
                false => (it.all.is_empty() && !it.is_open).then_some(false),
            },
            Object::Module(_)
            | Object::Function(_)
            | Object::Bound(..)
            | Object::Decorated(_)
            | Object::Class(_)
            | Object::Instance(_) => Some(true),
            _ => None,
        }
    }

    /// The env var that decides its truth, and the truth while that is not set.
    pub(super) fn usual_truth(&self, value: Value) -> Option<(Rc<str>, bool)> {
        match self.object(value) {
            Object::Default(name, _) => Some((name.clone(), self.truth(self.usual(value))?)),
            Object::Str(it) if it.is_whole() => {
                Some((it.defaults.first()?.as_str().into(), !it.text.is_empty()))
            }
            _ => None,
        }
    }

    pub(super) fn equals(&self, one: Value, other: Value) -> Option<bool> {
        let is_made = |it: Value| matches!(self.object(it), Object::Result(call) if self.is_class_name(call.callee));
        match (self.object(one), self.object(other)) {
            (Object::Unknown, _) | (_, Object::Unknown) => None,
            _ if one == other => Some(true),
            (Object::None, _) if is_made(other) => Some(false),
            (_, Object::None) if is_made(one) => Some(false),
            _ if self.truth(one).is_none() || self.truth(other).is_none() => None,
            (Object::Str(a), Object::Str(b)) => Some(a == b),
            (Object::Int(a), Object::Int(b)) => Some(a == b),
            (Object::None | Object::Bool(_), _) | (_, Object::None | Object::Bool(_)) => {
                Some(false)
            }
            _ => None,
        }
    }

    fn is_class_name(&self, value: Value) -> bool {
        let name = self.path(value).and_then(|it| it.rsplit('.').next());
        name.is_some_and(|it| it.starts_with(char::is_uppercase))
    }

    /// The dotted path of something in an installed package, as it was imported.
    pub fn path(&self, value: Value) -> Option<&str> {
        if let Object::Installed(path) = self.object(value) { Some(path) } else { None }
    }

    /// Whether the value is `name` of `package`, or of any module in that.
    pub fn is(&self, value: Value, package: &str, name: &str) -> bool {
        self.name_in(value, package) == Some(name)
    }

    /// The last name of its path, if it is in `package`.
    pub fn name_in(&self, value: Value, package: &str) -> Option<&str> {
        self.path(value)?.strip_prefix(package)?.strip_prefix('.')?.rsplit('.').next()
    }

    /// The call that gave the value, if that was not followed.
    pub fn call_of(&self, value: Value) -> Option<Rc<Call<'db>>> {
        if let Object::Result(call) = self.object(value) { Some(call.clone()) } else { None }
    }

    /// The object and the name of an opaque attribute, such as the callee of `router.get(..)`.
    pub fn member(&self, value: Value) -> Option<(Value, Rc<str>)> {
        let Object::Attribute(object, name) = self.object(value) else { return None };
        Some((*object, name.clone()))
    }

    /// The decorators around a function or a class, outermost first, and what is inside them.
    pub fn undecorated(&self, mut value: Value) -> (Vec<Rc<Decorated<'db>>>, Value) {
        let mut layers = Vec::new();
        while let Object::Decorated(layer) = self.object(value) {
            layers.push(layer.clone());
            value = layer.inner;
        }
        (layers, value)
    }

    /// The outermost decorator of a value, or the call such as `guard(view)` that made it.
    pub fn outer_layer(&self, value: Value) -> Option<Rc<Decorated<'db>>> {
        let own = if let Object::Decorated(it) = self.object(value) { Some(it) } else { None };
        self.wrappings.get(&value).or(own).cloned()
    }

    /// The project's function, under any decorators and with or without its `self`.
    pub fn function(&self, mut value: Value) -> Option<Rc<Function<'db>>> {
        loop {
            value = match self.object(value) {
                Object::Function(function) => return Some(function.clone()),
                Object::Bound(inner, _) => *inner,
                Object::Decorated(layer) => layer.inner,
                _ => return None,
            };
        }
    }

    /// The project's class, under any decorators.
    pub fn class(&self, value: Value) -> Option<Rc<Class<'db>>> {
        let Object::Class(class) = self.object(self.undecorated(value).1) else { return None };
        Some(class.clone())
    }

    /// A class, or that of an instance, and then its ancestors in the order of lookup. For the
    /// result of a call that was not followed, it is the callee.
    pub fn lineage(&self, value: Value) -> Vec<Value> {
        let class = match self.object(value) {
            Object::Instance(class) => *class,
            Object::Result(call) => call.callee,
            _ => self.undecorated(value).1,
        };
        let ancestors = self.class(class).map(|it| it.ancestors.clone());
        [class].into_iter().chain(ancestors.into_iter().flatten()).collect()
    }

    /// The file and the top-level name that the value was first given.
    pub fn origin(&self, value: Value) -> Option<(File, &'db str)> {
        self.origins.get(&value).copied()
    }

    /// What code has set as this attribute of an instance or of an opaque value.
    pub fn assigned(&self, object: Value, name: &str) -> Option<Value> {
        self.attributes.get(&(object, name.into())).map(|it| it.0)
    }

    /// The names of all those attributes, sorted.
    pub fn assigned_names(&self, object: Value) -> Vec<Rc<str>> {
        let own = self.attributes.keys().filter(|it| it.0 == object);
        let mut names: Vec<_> = own.map(|it| it.1.clone()).collect();
        names.sort();
        names
    }

    /// If the value is what `wrap(inner)` gave, for a function `wrap` of the project: those two.
    pub fn unwrapped(&self, value: Value) -> Option<(Value, Value)> {
        self.wrapped.get(&value).copied()
    }

    /// Whether the call at this place was reached.
    pub fn has_called(&self, file: File, at: At) -> bool {
        self.sites.contains(&(file, at))
    }

    pub fn has_run(&self, file: File) -> bool {
        self.modules.contains_key(&file)
    }

    /// Every class that the modules have defined so far, in order.
    pub fn classes(&self) -> Vec<Value> {
        let all = (0..).map(Value).zip(&self.objects);
        all.filter(|it| matches!(it.1, Object::Class(_))).map(|it| it.0).collect()
    }
}
