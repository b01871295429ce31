//! The permission classes that DRF checks before a handler.

use agentsmap_code::usage::Usage;
use agentsmap_protocol::Method;
use agentsmap_python::machine::{Arguments, Object, Text, Value};
use agentsmap_python::syntax::{Statement, each_statement};

use super::classes::View;
use super::overrides::always_calls_super;
use super::reader::{Reader, add, append};

const CLASSES: &str = "permission_classes";
const GETTER: &str = "get_permissions";
/// How deep `A & (B | C)` is followed.
const MAX_DEPTH: usize = 8;

impl Reader<'_> {
    /// `chain` holds the view's classes, up to DRF's own.
    pub fn permissions_of(
        &mut self,
        view: &View,
        chain: &[Value],
        method: Option<Method>,
        action: &str,
    ) -> Usage {
        let is_open = |it: &Value| self.machine.is(*it, "rest_framework", "ObtainAuthToken");
        let default =
            if chain.iter().any(is_open) { Value::NONE } else { self.default_permissions };
        let own = || chain.iter().find_map(|it| self.own_permissions(*it));
        let classes = view.permissions.or_else(own).unwrap_or(default);
        let action = view.actions.as_ref().map(|_| action);
        let found = match self.attribute_in(chain, GETTER) {
            Some(getter) => self.ask(view.class, getter, classes, method, action),
            None => self.permissions_in(classes),
        };
        let is_sure = !chain.iter().any(|it| self.interferes(*it));
        let mut usage = Usage { is_doubted: !is_sure, ..Usage::default() };
        append(&mut usage, found, is_sure);
        usage
    }

    /// The list that the class sets itself. DRF's decorator for functions sets it on a class too.
    fn own_permissions(&mut self, class: Value) -> Option<Value> {
        let layers = self.layers_of_class(class).unwrap_or_default();
        let mut calls = layers.iter().filter_map(|it| self.machine.call_of(it.decorator));
        match calls.find(|it| self.machine.is(it.callee, "rest_framework", CLASSES)) {
            Some(call) => call.arguments.get(0, CLASSES),
            None => self.machine.own_member(class, CLASSES),
        }
    }

    /// Whether the class may skip the check, or changes the list while it serves a request.
    fn interferes(&self, class: Value) -> bool {
        let Some(class) = self.machine.class(class) else { return false };
        class.syntax.body.iter().any(|statement| {
            let Statement::Function(method) = statement else { return false };
            let mut sets_list = false;
            each_statement(&method.body, &mut |it| {
                let mut names = it.exprs().into_iter().take(1).filter_map(|it| it.head().dotted());
                sets_list |= !matches!(it, Statement::Return(_) | Statement::If { .. })
                    && names.any(|it| it.split('.').any(|it| it == CLASSES));
            });
            match method.name.as_str() {
                GETTER => false,
                name @ ("initial" | "check_permissions") => {
                    sets_list || !always_calls_super(method, name)
                }
                _ => sets_list,
            }
        })
    }

    /// Follows the view's own `get_permissions`, for one action and method.
    fn ask(
        &mut self,
        class: Value,
        getter: Value,
        classes: Value,
        method: Option<Method>,
        action: Option<&str>,
    ) -> Usage {
        let machine = &mut self.machine;
        let Some(function) = machine.function(getter) else {
            return Usage { is_doubted: true, ..Usage::default() };
        };
        let view = machine.make(Object::Instance(machine.undecorated(class).1));
        let request = machine.make(Object::Attribute(view, "request".into()));
        let items = machine.items(classes);
        let copy = machine.make_list(items.all, items.is_open);
        machine.set_attribute(view, CLASSES, copy);
        machine.set_attribute(view, "request", request);
        for (object, name, text) in
            [(view, "action", action), (request, "method", method.map(Method::as_str))]
        {
            let value = text.map_or(Value::UNKNOWN, |it| machine.make_text(Text::plain(it)));
            machine.set_attribute(object, name, value);
        }
        let result =
            machine.call(getter, Arguments::of(&[view]), function.file, function.syntax.at);
        let mut each = Vec::new();
        for one in self.machine.alternatives(result) {
            let callee = self.machine.call_of(one).and_then(|it| self.machine.member(it.callee));
            let is_inherited = callee.is_some_and(|it| it.0 == view && &*it.1 == GETTER);
            let list = if is_inherited { self.machine.attribute(view, CLASSES) } else { one };
            let mut usage = self.permissions_in(list);
            if is_inherited && !self.calls_on(one).is_empty() {
                usage.maybe.append(&mut usage.wrappers);
                usage.is_doubted = true;
            }
            each.push(usage);
        }
        let mut usage = Usage::default();
        for own in &each {
            for used in &own.wrappers {
                let is_always = each.iter().all(|it| it.wrappers.contains(used));
                add(&mut usage, used.clone(), is_always);
            }
            append(&mut usage, Usage { wrappers: Vec::new(), ..own.clone() }, false);
        }
        usage
    }

    /// What a list of permission classes, or of their instances, checks.
    pub fn permissions_in(&mut self, list: Value) -> Usage {
        let items = self.machine.items(list);
        let mut usage = Usage { is_doubted: items.is_open, ..Usage::default() };
        items.all.iter().for_each(|it| self.permit(&mut usage, it.value, !it.is_conditional, 0));
        usage
    }

    fn permit(&mut self, usage: &mut Usage, value: Value, is_sure: bool, depth: usize) {
        let class = self.machine.lineage(value)[0];
        if let Object::Item(operator, operands) = *self.machine.object(class)
            && let Some(name) =
                self.machine.name_in(operator, "operator").filter(|_| depth < MAX_DEPTH)
        {
            let is_sure = is_sure && name == "and_";
            let operands = self.machine.items(operands).all;
            return operands.iter().for_each(|it| self.permit(usage, it.value, is_sure, depth + 1));
        }
        let is_class = self.machine.class(class).is_some() || self.machine.path(class).is_some();
        let Some(used) = self.used(class).filter(|_| is_class) else {
            usage.is_doubted = true;
            return;
        };
        // A class that only checks objects runs only where the handler fetches one.
        let is_checking =
            |it: &Value| self.machine.path(*it).is_some_and(|it| !it.ends_with(".BasePermission"));
        let checks_requests = self.machine.lineage(class).iter().any(is_checking)
            || self.machine.inherited(class, "has_permission").is_some();
        add(usage, used, is_sure && checks_requests);
    }
}
