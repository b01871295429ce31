//! Attributes, and their lookup through the bases of a class.

use super::values::Slot;
use super::{Arguments, Branch, Machine, Object, Value};
use crate::syntax::{ExprKind, Statement};

/// A class with more ancestors than this is taken to have an unknown one.
const MAX_ANCESTORS: usize = 64;

impl<'db> Machine<'db> {
    pub fn attribute(&mut self, object: Value, name: &str) -> Value {
        if let Some(value) = self.assigned(object, name) {
            return value;
        }
        let (lineage, receiver) = match self.object(object).clone() {
            Object::Module(file) => return self.global(file, name).unwrap_or(Value::UNKNOWN),
            Object::Installed(path) => return self.make_installed(&format!("{path}.{name}")),
            Object::Either(..) => {
                let all = self.alternatives(object).into_iter().filter(|it| *it != Value::NONE);
                let all: Vec<Value> = all.map(|it| self.attribute(it, name)).collect();
                return all.into_iter().reduce(|a, b| self.either(a, b)).unwrap_or(Value::UNKNOWN);
            }
            Object::Super(class, receiver) => {
                let after =
                    self.lineage(receiver).into_iter().skip_while(|it| *it != class).skip(1);
                (after.collect(), receiver)
            }
            Object::Instance(_) => (self.lineage(object), object),
            _ if self.class(object).is_some() => (self.lineage(object), self.undecorated(object).1),
            _ => (Vec::new(), object),
        };
        let Some(value) = lineage.iter().find_map(|class| self.own_member(*class, name)) else {
            let key = (receiver, name.into());
            let known = self.members.get(&key).copied();
            let member =
                known.unwrap_or_else(|| self.make(Object::Attribute(receiver, name.into())));
            self.members.insert(key, member);
            return member;
        };
        let is_instance = matches!(self.object(receiver), Object::Instance(_));
        let Some(function) = self.function(value) else {
            return if is_instance { self.field(&lineage, name, value) } else { value };
        };
        let has = |names: &[&str]| {
            let mut written = function.syntax.decorators.iter().filter_map(|it| it.dotted());
            written.any(|it| names.contains(&it.rsplit('.').next().unwrap_or_default()))
        };
        if has(&["classmethod"]) {
            self.make(Object::Bound(value, self.lineage(receiver)[0]))
        } else if !is_instance || has(&["staticmethod"]) {
            value
        } else if has(&["property", "cached_property"]) {
            self.call(value, Arguments::of(&[receiver]), function.file, function.syntax.at)
        } else {
            self.make(Object::Bound(value, receiver))
        }
    }

    /// What the body of this very class binds to `name`.
    pub fn own_member(&mut self, class: Value, name: &str) -> Option<Value> {
        let slot = self.frame(self.class(class)?.scope).names.get(name).copied()?;
        Some(self.force(slot))
    }

    /// The first of the project's classes in the lineage of `value` that binds `name`, and what it binds.
    pub fn inherited(&mut self, value: Value, name: &str) -> Option<(Value, Value)> {
        self.lineage(value).into_iter().find_map(|it| Some((it, self.own_member(it, name)?)))
    }

    /// A field of a class of settings is only a default.
    fn field(&mut self, lineage: &[Value], name: &str, mut value: Value) -> Value {
        let mut paths = lineage.iter().filter_map(|it| self.path(*it));
        if !paths.any(|it| self.setup.settings_classes.contains(&it)) {
            return value;
        }
        if let Some(call) = self.call_of(value) {
            value = call.arguments.get(0, "default").unwrap_or(Value::UNKNOWN);
        }
        let prefix = lineage.iter().find_map(|class| {
            let Some(config) = self.own_member(*class, "model_config") else {
                let config = self.own_member(*class, "Config")?;
                return self.own_member(config, "env_prefix");
            };
            let given = self.call_of(config).and_then(|it| it.arguments.named("env_prefix"));
            given.or_else(|| Some(self.entry(config, "env_prefix")?.value))
        });
        let prefix = prefix.and_then(|it| self.string(it)).unwrap_or_default();
        self.make(Object::Default(format!("{prefix}{name}").to_uppercase().into(), value))
    }

    /// The names that the project's classes in a lineage annotate, those of the bases first.
    pub(super) fn fields(&self, class: Value) -> Vec<&'db str> {
        let mut names = Vec::new();
        for class in self.lineage(class).into_iter().rev().filter_map(|it| self.class(it)) {
            for statement in &class.syntax.body {
                if let Statement::Assign { targets, annotation: Some(_), .. } = statement
                    && let Some(ExprKind::Name(name)) = targets.first().map(|it| &it.kind)
                    && !names.contains(&name.as_str())
                {
                    names.push(name.as_str());
                }
            }
        }
        names
    }

    pub fn set_attribute(&mut self, object: Value, name: &str, mut value: Value) {
        let scope = match self.object(object).clone() {
            Object::Unknown | Object::None => return,
            Object::Module(file) if file.is_file(self.db) => Some(self.scope_of(file)),
            _ => self.class(object).map(|it| it.scope),
        };
        let old = match scope.and_then(|it| self.frame(it).names.get(name).copied()) {
            Some(slot) => Some((self.force(slot), Branch::ALWAYS)),
            None => self.attributes.get(&(object, name.into())).copied(),
        };
        if let Some((old, _)) = old.filter(|it| !self.implies(it.1, self.branch)) {
            value = self.either(old, value);
        }
        match scope {
            Some(scope) => {
                self.frame_mut(scope).names.insert(name.into(), Slot::Value(value));
            }
            None => _ = self.attributes.insert((object, name.into()), (value, self.branch)),
        }
    }

    /// Python's C3 order of the ancestors of a class with these bases.
    pub(super) fn linearized(&self, bases: &[Value]) -> Vec<Value> {
        let line = |base: &Value| {
            if self.class(*base).is_some() { self.lineage(*base) } else { vec![*base] }
        };
        let mut lines: Vec<Vec<Value>> = bases.iter().map(line).chain([bases.to_vec()]).collect();
        let mut order = Vec::new();
        while order.len() < MAX_ANCESTORS {
            lines.retain(|it| !it.is_empty());
            let mut heads = lines.iter().map(|it| it[0]);
            let free = heads.clone().find(|head| lines.iter().all(|it| !it[1..].contains(head)));
            let Some(next) = free.or(heads.next()) else { return order };
            order.push(next);
            lines.iter_mut().for_each(|line| line.retain(|it| *it != next));
        }
        order.push(Value::UNKNOWN);
        order
    }
}
