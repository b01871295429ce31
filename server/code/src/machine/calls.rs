//! Calls of functions, classes and foreign values.

use std::rc::Rc;

use agentsmap_syntax::{CallId, Class, ExprKind, Function};

use super::state::{Machine, Object};
use super::value::{Argument, Condition, Foreign, ForeignId, FrameId, Lazy, Link, Site, Value};

/// A function that is already running this often is taken to call itself for ever.
const MAX_RECURSION: usize = 6;

impl<'db> Machine<'db> {
    /// Calls a function for the machine's caller, under these conditions.
    pub fn call(
        &mut self,
        callee: &Value<'db>,
        arguments: Vec<Value<'db>>,
        conditions: &[Condition],
    ) -> Value<'db> {
        let arguments = arguments.into_iter().map(Argument::from).collect();
        let result = self.invoke(callee, None, arguments, conditions.to_vec(), true);
        self.force(result)
    }

    /// The result of a call in the source, which is made at most once in each frame.
    pub(super) fn result(&mut self, frame: FrameId, id: CallId) -> Value<'db> {
        let site = &self.frame(frame).flow[id];
        let frame = self.home(frame, site.context);
        if let Some(result) = self.frame(frame).results.get(&id) {
            return result.clone();
        }
        self.frame_mut(frame).results.insert(id, Value::Unknown);
        let mut arguments = Vec::new();
        for expr in &site.call().arguments {
            let value = Value::Lazy(Lazy { expr, frame });
            let is_spread =
                matches!(&expr.kind, ExprKind::Array(items) if items.len() == 1 && items[0].spread);
            let spread = is_spread.then(|| self.items(value.clone())).flatten();
            arguments.extend(spread.unwrap_or_else(|| vec![value]).into_iter().map(Argument::from));
        }
        let conditions = self.conditions(frame, site.context).unwrap_or_default();
        let site = Site { arguments, call: Lazy { expr: &site.expr, frame }, conditions };
        let result = self.descend(|this| this.make_call(site)).unwrap_or(Value::Unknown);
        self.frame_mut(frame).results.insert(id, result.clone());
        result
    }

    fn make_call(&mut self, site: Site<'db>) -> Value<'db> {
        let (ExprKind::Call(call) | ExprKind::New(call)) = &site.call.expr.kind else {
            return Value::Unknown;
        };
        let frame = site.call.frame;
        let (callee, this) = match &call.callee.kind {
            ExprKind::Member(object, name) => {
                let object = self.evaluate(frame, object);
                if let Some(result) = self.builtin_method(&object, name, &site) {
                    return result;
                }
                (self.get(&object, name), Some(object))
            }
            _ => (self.evaluate(frame, &call.callee), None),
        };
        let gets_logged = self.frame(frame).is_live
            && call.arguments.iter().any(|it| self.holds_logged(frame, it));
        let options = callee.options().iter().filter(|it| !matches!(it, Value::Nothing));
        let results: Vec<_> = options
            .map(|callee| match callee {
                Value::Foreign(id) => self.call_foreign(*id, &site, gets_logged),
                Value::Global(name) => self.builtin_function(name, &site, gets_logged),
                Value::Unknown | Value::Env(_) => {
                    if gets_logged {
                        self.call_outside("", &site);
                    } else {
                        self.run_callbacks(&site);
                    }
                    Value::Unknown
                }
                _ => self.invoke(
                    callee,
                    this.clone(),
                    site.arguments.clone(),
                    site.conditions.clone(),
                    gets_logged,
                ),
            })
            .collect();
        match &results[..] {
            [] => Value::Unknown,
            [only] => only.clone(),
            _ => Value::either(results.into_iter().map(|it| self.force(it)).collect()),
        }
    }

    /// Logs a call that gives a logged value to a global of this name.
    pub(super) fn call_outside(&mut self, name: &str, site: &Site<'db>) -> Value<'db> {
        let callee = Foreign { package: name.into(), link: Link::Start, is_logged: false };
        let callee = self.add_foreign(callee);
        self.call_foreign(callee, site, true)
    }

    pub(super) fn call_foreign(
        &mut self,
        callee: ForeignId,
        site: &Site<'db>,
        gets_logged: bool,
    ) -> Value<'db> {
        if let Some(setting) = self.setting(callee, site) {
            return setting;
        }
        let (is_logged, mut arguments) = (self.foreign(callee).is_logged, site.arguments.clone());
        if is_logged {
            for argument in &mut arguments {
                argument.value = match self.force(argument.value.clone()) {
                    // The log is read later, when the list may have changed.
                    Value::List(id) => self.add_list(self.lists[id.0].items.clone()),
                    value => value,
                };
            }
        } else {
            self.run_callbacks(site);
        }
        let link = Link::Call(
            callee,
            Rc::new(Site { arguments, call: site.call, conditions: site.conditions.clone() }),
        );
        let id = self.add_foreign(Foreign { link, ..self.foreign(callee).clone() });
        self.log.extend((is_logged || gets_logged).then_some(id));
        Value::Foreign(id)
    }

    /// Reads `config.get("API_PREFIX", "api")` as an env var with a default.
    fn setting(&mut self, callee: ForeignId, site: &Site<'db>) -> Option<Value<'db>> {
        let is_get =
            matches!(&self.foreign(callee).link, Link::Member(_, name) if &**name == "get");
        let [name, default] = &site.arguments[..] else { return None };
        let is_literal = |it: &Argument<'_>| {
            it.source.is_some_and(|it| matches!(it.expr.kind, ExprKind::Str(_)))
        };
        let name = (is_get && is_literal(name) && is_literal(default))
            .then(|| self.text(name.value.clone()))??;
        let mut text = self
            .text(default.value.clone())
            .filter(|_| !name.text.contains(|it: char| it.is_lowercase() || it == '/'))?;
        text.defaults.push(name.text);
        Some(Value::Text(text))
    }

    /// A function without parameters that is handed to unknown code, as to `connect(() => …)`, may well
    /// go on with the set-up.
    pub(super) fn run_callbacks(&mut self, site: &Site<'db>) {
        let callbacks = site.arguments.iter().filter_map(|it| it.source);
        for Lazy { expr, frame } in
            callbacks.filter(|it| self.frame(it.frame).is_live).collect::<Vec<_>>()
        {
            if let ExprKind::Function(function) = &expr.kind
                && function.parameters.is_empty()
            {
                self.invoke(
                    &Value::Function(function, frame),
                    None,
                    Vec::new(),
                    site.conditions.clone(),
                    true,
                );
            }
        }
    }

    pub(super) fn invoke(
        &mut self,
        callee: &Value<'db>,
        this: Option<Value<'db>>,
        arguments: Vec<Argument<'db>>,
        conditions: Vec<Condition>,
        is_live: bool,
    ) -> Value<'db> {
        match callee {
            Value::Function(function, closure) => {
                let is_live = is_live || this.as_ref().is_some_and(|this| self.is_logged(this, 1));
                let Some(frame) = self.enter(function, *closure) else { return Value::Unknown };
                let new = self.frame_mut(frame);
                (new.arguments, new.conditions) = (arguments, conditions);
                new.is_live |= is_live;
                // An arrow function in a method keeps that method's `this`.
                new.this = this.filter(|this| matches!(this, Value::Object(_) | Value::Class(..)));
                self.running.push(std::ptr::from_ref(*function));
                let result = self.descend(|this| this.run(frame));
                self.running.pop();
                result.unwrap_or(Value::Unknown)
            }
            Value::Bound(bound) => {
                self.invoke(&bound.0, Some(bound.1.clone()), arguments, conditions, is_live)
            }
            Value::Class(..) => {
                let object =
                    Object { is_open: true, class: Some(callee.clone()), ..Object::default() };
                let instance = Value::Object(self.add_object(object));
                self.construct(callee, &instance, &arguments, &conditions, is_live);
                instance
            }
            _ => Value::Unknown,
        }
    }

    fn enter(&mut self, function: &'db Function, closure: FrameId) -> Option<FrameId> {
        let depth = self.running.iter().filter(|it| std::ptr::eq(**it, function)).count();
        let body = function.body.filter(|_| depth < MAX_RECURSION)?;
        let frame = self.add_frame(self.frame(closure).file, Some(closure));
        self.frame_mut(frame).body = Some(body);
        Some(frame)
    }

    /// The arguments of `super(…)` are not followed.
    fn construct(
        &mut self,
        class: &Value<'db>,
        instance: &Value<'db>,
        arguments: &[Argument<'db>],
        conditions: &[Condition],
        is_live: bool,
    ) {
        let (Some((declared, closure)), Value::Object(id)) = (self.class(class), instance) else {
            return;
        };
        let constructor = declared.members.iter().find(|it| it.name == "constructor");
        if let Some(base) = &declared.extends {
            let (base, unknown) =
                (self.evaluate(closure, base), vec![Argument::from(Value::Unknown); 8]);
            let passed = if constructor.is_none() { arguments } else { &unknown };
            self.descend(|this| this.construct(&base, instance, passed, conditions, is_live));
        }
        // Each instance has its own results for the calls in its fields.
        let fields = self.add_frame(self.frame(closure).file, Some(closure));
        self.frame_mut(fields).this = Some(instance.clone());
        for member in declared.members.iter().filter(|it| !it.is_static) {
            if let Some(expr) = member.value.as_ref().filter(|_| member.name != "constructor") {
                self.objects[id.0].set(&member.name, Value::Lazy(Lazy { expr, frame: fields }));
            }
        }
        if let Some(expr) = constructor.and_then(|it| it.value.as_ref()) {
            let constructor = self.evaluate(closure, expr);
            self.invoke(
                &constructor,
                Some(instance.clone()),
                arguments.to_vec(),
                conditions.to_vec(),
                is_live,
            );
        }
    }

    /// A class as it is written, and the frame that its expressions are read in.
    pub fn class(&self, class: &Value<'db>) -> Option<(&'db Class, FrameId)> {
        let Value::Class(at, frame) = class else { return None };
        Some((&self.frame(*frame).flow.classes[*at], *frame))
    }

    /// A static member, of the class or of one that it extends.
    pub(super) fn class_member(
        &mut self,
        class: &Value<'db>,
        name: &str,
        this: Value<'db>,
    ) -> Value<'db> {
        let Some((declared, frame)) = self.class(class) else { return Value::Unknown };
        let is_static = matches!(this, Value::Class(..));
        match declared.members.iter().find(|it| it.name == name && it.is_static == is_static) {
            Some(member) => member
                .value
                .as_ref()
                .map_or(Value::Unknown, |expr| Value::Lazy(Lazy { expr, frame })),
            None => {
                let base = declared
                    .extends
                    .as_ref()
                    .map_or(Value::Unknown, |base| self.evaluate(frame, base));
                self.descend(|machine| machine.class_member(&base, name, this))
                    .unwrap_or(Value::Unknown)
            }
        }
    }
}
