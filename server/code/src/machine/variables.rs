//! Reads and assigns variables.

use agentsmap_syntax::{Assignment, ExprKind, GuardKind, Origin, Variable};

use super::state::{Machine, Object};
use super::value::{FrameId, Lazy, Value};
use crate::source::module;

impl<'db> Machine<'db> {
    /// What a top-level or global name means in a frame's file.
    pub(super) fn name(&mut self, frame: FrameId, name: &str) -> Value<'db> {
        let top = self.chain(frame).last().unwrap_or(frame);
        let (file, flow) = (self.frame(top).file, self.frame(top).flow);
        let declared = module(self.db, file);
        if let Some(import) = declared.imports.iter().find(|import| import.local == name) {
            return self.import(file, &import.specifier, &import.imported);
        } else if let Some(variable) = flow.top_level(name) {
            return self.variable(top, variable);
        }
        // An enum is no variable of a flow.
        let binding = declared.bindings.iter().find(|binding| binding.name == name);
        match (binding, name) {
            (Some(binding), _) => Value::Lazy(Lazy { expr: &binding.value, frame: top }),
            (None, "module") => self.commonjs(top),
            (None, "exports") => {
                let module = self.commonjs(top);
                self.member(&module, "exports")
            }
            (None, _) => Value::Global(name.into()),
        }
    }

    pub(super) fn variable(&mut self, frame: FrameId, variable: &'db Variable) -> Value<'db> {
        let home = self.home(frame, variable.context);
        if let Some(value) = self.frame(home).variables.get(&variable.at) {
            return value.clone();
        }
        let value = match &variable.origin {
            Origin::Value(expr) if matches!(expr.kind, ExprKind::Class(_)) => {
                let classes = &self.frame(home).flow.classes;
                let is_it = |name: Option<&str>| name.unwrap_or("default") == variable.name;
                let at = classes.iter().position(|class| is_it(class.name.as_deref()));
                return at.map_or(Value::Unknown, |at| Value::Class(at, home));
            }
            Origin::Value(expr) => Value::Lazy(Lazy { expr, frame: home }),
            Origin::Parameter { body, .. } | Origin::Rest { body, .. }
                if self.frame(home).body != Some(*body) =>
            {
                Value::Unknown
            }
            Origin::Parameter { position, path, .. } => {
                let argument = self.frame(home).arguments.get(*position as usize);
                let given =
                    self.destructure(argument.map_or(Value::Nothing, |it| it.value.clone()), path);
                match &variable.default {
                    Some(expr) if matches!(self.force(given.clone()), Value::Nothing) => {
                        Value::Lazy(Lazy { expr, frame: home })
                    }
                    _ => given,
                }
            }
            Origin::Rest { position, .. } => {
                let rest = self.frame(home).arguments.iter().skip(*position as usize);
                let items = rest.map(|it| it.value.clone()).collect();
                self.add_list(items)
            }
            Origin::Item { path, .. } => {
                let item = self
                    .chain(frame)
                    .filter_map(|it| self.frame(it).turn.as_ref())
                    .find(|(of, _)| {
                        let guard = &self.frame(frame).flow[*of];
                        matches!(guard.kind, GuardKind::Loop(_))
                            && guard.context == variable.context
                    })
                    .map_or(Value::Unknown, |(_, item)| item.clone());
                return self.destructure(item, path);
            }
            Origin::Unknown => Value::Unknown,
        };
        let is_literal = matches!(&variable.origin, Origin::Value(expr) if matches!(expr.kind, ExprKind::Array(_) | ExprKind::Object(_)));
        if !variable.mutated && !is_literal {
            return value;
        }
        // Until it is known, a literal that names itself must not be read again.
        self.frame_mut(home).variables.insert(variable.at, Value::Unknown);
        let value = match self.force(value) {
            // No assignment has been seen, so it is changed by `+=` or somewhere else.
            Value::Text(_) | Value::Bool(_) | Value::Nothing
                if !self.is_assigned(home, variable) =>
            {
                Value::Unknown
            }
            value => value,
        };
        self.frame_mut(home).variables.insert(variable.at, value.clone());
        value
    }

    pub(super) fn assign(&mut self, frame: FrameId, assignment: &'db Assignment, is_certain: bool) {
        let mut value = Value::Lazy(Lazy { expr: &assignment.value, frame });
        // Such a value may name the variable itself, and so must be read before that changes.
        if matches!(
            assignment.value.kind,
            ExprKind::Concat(_) | ExprKind::Operation(..) | ExprKind::Array(_)
        ) {
            value = self.force(value);
        }
        let flow = self.frame(frame).flow;
        let variable = match &assignment.target.kind {
            ExprKind::Local(id) => Some(&flow[*id]),
            ExprKind::Name(name) => flow.top_level(name),
            ExprKind::Member(object, _) if self.is_far(frame, object) => return,
            ExprKind::Member(object, name) => {
                let holder = self.evaluate(frame, object);
                let Value::Object(id) = holder else {
                    let old = self.attached(&holder, name).unwrap_or(Value::Unknown);
                    let value = self.merged((!is_certain).then_some(old), value);
                    return self.attach(&holder, name, value);
                };
                let old = self.objects[id.0].get(name).cloned();
                let value = self.merged(old.filter(|_| !is_certain), value);
                return self.objects[id.0].set(name, value);
            }
            ExprKind::Index(object, key) if !self.is_far(frame, object) => {
                let holder = self.evaluate(frame, object);
                if let Value::Object(id) = holder {
                    self.objects[id.0].is_open = true;
                } else if let key = self.written_as(Lazy { expr: key, frame })
                    && let ExprKind::Result(id) = key.expr.kind
                    && let site = &self.frame(key.frame).flow[id]
                    && let (Some("for"), [symbol]) = (site.name(), &site.call().arguments[..])
                    && let ExprKind::Str(name) = &symbol.kind
                {
                    self.attach(&holder, name, if is_certain { value } else { Value::Unknown });
                }
                return;
            }
            _ => None,
        };
        let Some(variable) = variable else { return };
        let home = self.home(frame, variable.context);
        let has_value = variable.origin != Origin::Unknown
            || self.frame(home).variables.contains_key(&variable.at);
        let old = (has_value && !is_certain).then(|| self.variable(frame, variable));
        let value = self.merged(old, value);
        self.frame_mut(home).variables.insert(variable.at, value);
    }

    fn merged(&mut self, old: Option<Value<'db>>, new: Value<'db>) -> Value<'db> {
        match old {
            Some(old) => Value::either(vec![self.force(old), self.force(new)]),
            None => new,
        }
    }

    fn is_assigned(&self, home: FrameId, variable: &Variable) -> bool {
        let flow = self.frame(home).flow;
        flow.assignments.iter().any(|it| {
            let is_target = match &it.target.kind {
                ExprKind::Local(id) => flow[*id].at == variable.at,
                ExprKind::Name(name) => *name == variable.name,
                _ => false,
            };
            is_target && it.context.body == variable.context.body
        })
    }

    fn destructure(&mut self, whole: Value<'db>, path: &[String]) -> Value<'db> {
        path.iter().fold(whole, |value, key| self.member(&value, key))
    }

    fn commonjs(&mut self, top: FrameId) -> Value<'db> {
        if self.frame(top).module.is_none() {
            let exports = Value::Object(self.add_object(Object::default()));
            let module = self.add_object(Object {
                properties: vec![("exports".into(), exports)],
                is_open: true,
                class: None,
            });
            self.frame_mut(top).module = Some(module);
        }
        self.frame(top).module.map_or(Value::Unknown, Value::Object)
    }
}
