//! A class-based view: its methods, and what Python's order of lookup puts on a request's way.

use std::rc::Rc;

use agentsmap_code::usage::of_python_function;
use agentsmap_db::Place;
use agentsmap_protocol::Method;
use agentsmap_python::machine::{Decorated, Value};
use agentsmap_python::place;

use super::bases::{self, Role};
use super::decorators::{Wrapping, maker, methods_in, only_marks};
use super::overrides::{calls_super, may_refuse, passes_on};
use super::reader::{Endpoint, Reader, add, append};

/// Each method, with the name of the handler that answers it.
pub(super) type Actions = Vec<(Method, String)>;

/// A class, with what its `as_view` is given.
pub(super) struct View {
    pub class: Value,
    pub actions: Option<Actions>,
    pub permissions: Option<Value>,
    /// Its `http_method_names`.
    pub allowed: Option<Value>,
}

impl View {
    pub fn of(class: Value) -> Self {
        Self { class, actions: None, permissions: None, allowed: None }
    }
}

impl<'db> Reader<'db> {
    pub fn of_class(&mut self, view: &View, at: &Place) -> Vec<Endpoint> {
        let own = self.machine.class(view.class);
        let home = own.as_ref().map_or(at.clone(), |it| place(it.file, it.syntax.at));
        let name = own.as_ref().map(|it| it.syntax.name.clone()).unwrap_or_default();
        let chain = self.before_base(view.class);
        let mut outer = Wrapping::default();
        outer.usage.is_whole = own.is_some();
        let reaches_base = self.follow_dispatch(&chain, &mut outer);
        // The frameworks' views of passwords and logins are guarded as they need to be.
        let is_guarded_inside = |it: &Value| {
            self.machine.name_in(*it, "django.contrib.auth.views").is_some()
                || self.machine.is(*it, "rest_framework", "ObtainAuthToken")
        };
        outer.usage.is_whole &= !chain.iter().any(is_guarded_inside);
        outer.usage.is_doubted |= chain
            .iter()
            .filter_map(|it| self.machine.path(*it))
            .any(|it| it.contains("PasswordChange"));
        let mut actions: Vec<(Option<Method>, String)> = match &view.actions {
            Some(actions) => actions.iter().map(|it| (Some(it.0), it.1.clone())).collect(),
            None => {
                let all =
                    Method::STANDARD.into_iter().map(|it| (Some(it), it.as_str().to_lowercase()));
                all.filter(|it| self.has_action(view.class, &it.1)).collect()
            }
        };
        let has_base = chain.iter().any(|it| self.is_view_base(*it));
        if actions.is_empty() || view.actions.is_none() && !has_base {
            actions = outer.methods().into_iter().map(|it| (it, String::new())).collect();
            outer.usage.is_doubted = true;
        }
        if let Some(names) = view.allowed.or_else(|| self.attribute_in(&chain, "http_method_names"))
        {
            match methods_in(&self.machine, names) {
                Some(allowed) => actions.retain(|it| it.0.is_none_or(|it| allowed.contains(&it))),
                None => outer.usage.is_doubted = true,
            }
        } else if chain.iter().any(|it| self.machine.is(*it, "django", "LogoutView")) {
            actions.retain(|it| it.0 == Some(Method::Post));
        }
        let mut found = Vec::new();
        for (method, action) in actions {
            let mut wrapping = outer.clone();
            if self.is_rest_class(view.class) {
                let usage = self.permissions_of(view, &chain, method, &action);
                append(&mut wrapping.usage, usage, reaches_base);
            }
            self.follow_handler(view.class, &action, &mut wrapping);
            if self.machine.inherited(view.class, &action).is_none()
                && let Some(inner) =
                    chain.iter().find_map(|it| bases::delegate(&self.machine, *it, &action))
            {
                self.follow_handler(view.class, inner, &mut wrapping);
            }
            if wrapping.usage.is_doubted && own.is_some() {
                self.note(home.file, format!("not all that runs before `{name}` is known"));
            }
            if method.is_none_or(|it| wrapping.allows(it)) {
                found.push(Endpoint {
                    name: name.clone(),
                    method,
                    place: home.clone(),
                    usage: wrapping.usage,
                });
            }
        }
        found
    }

    pub fn has_action(&mut self, class: Value, name: &str) -> bool {
        let has_it =
            |it: Value| bases::of(&self.machine, it).is_some_and(|it| it.handlers.contains(&name));
        let is_inherited = self.machine.lineage(class).into_iter().any(has_it);
        self.machine.inherited(class, name).map_or(is_inherited, |it| it.1 != Value::NONE)
    }

    pub fn is_known_class(&self, class: Value) -> bool {
        let is_known = |it: &Value| {
            self.machine.class(*it).is_some() || bases::of(&self.machine, *it).is_some()
        };
        self.machine.lineage(class).iter().all(is_known)
    }

    pub fn is_rest_class(&self, class: Value) -> bool {
        self.machine.lineage(class).into_iter().any(|it| self.role(it) == Some(Role::RestView))
    }

    fn role(&self, class: Value) -> Option<Role> {
        bases::of(&self.machine, class).map(|it| it.role)
    }

    fn is_view_base(&self, class: Value) -> bool {
        matches!(self.role(class), Some(Role::View | Role::RestView))
    }

    /// The classes that come before `View` or `APIView`, whose `dispatch` calls no other. A mixin
    /// after the last view among the bases never runs.
    fn before_base(&self, class: Value) -> Vec<Value> {
        let mut lineage = self.machine.lineage(class);
        let wanted = if self.is_rest_class(class) { Role::RestView } else { Role::View };
        let last = lineage.iter().rposition(|it| self.role(*it) == Some(wanted));
        lineage.truncate(last.map_or(lineage.len(), |it| it + 1));
        lineage
    }

    pub fn attribute_in(&mut self, chain: &[Value], name: &str) -> Option<Value> {
        chain.iter().find_map(|it| self.machine.own_member(*it, name))
    }

    /// Adds the mixins and the decorators of `dispatch`. Gives whether every request that they let
    /// pass gets to the framework's own.
    fn follow_dispatch(&mut self, chain: &[Value], wrapping: &mut Wrapping) -> bool {
        let mut is_sure = true;
        // A decorated class has a copy of the `dispatch` of its own bases, and skips any other.
        let mut copier: Option<Value> = None;
        for (position, &class) in chain.iter().enumerate() {
            let is_skipped = copier.is_some_and(|it| !self.machine.lineage(it).contains(&class));
            let runs = is_sure && !is_skipped;
            if self.machine.class(class).is_none() {
                match (self.role(class), self.used(class)) {
                    (Some(Role::Guard), Some(used)) => {
                        add(&mut wrapping.usage, used, runs);
                        copier = copier.filter(|_| is_skipped);
                    }
                    (Some(_), _) => {}
                    (None, used) => {
                        wrapping.usage.maybe.extend(used.filter(|_| position + 1 < chain.len()));
                        (wrapping.usage.is_doubted, is_sure) = (true, false);
                    }
                }
                continue;
            }
            let is_decorated = self.wrap_by_class(class, "dispatch", wrapping, runs);
            let own = self.machine.own_member(class, "dispatch");
            let layers = own.map(|it| self.machine.undecorated(it).0).unwrap_or_default();
            layers.iter().for_each(|it| self.wrap(wrapping, it, runs));
            let function = own.and_then(|it| self.machine.function(it));
            let is_view = self.machine.lineage(class).into_iter().any(|it| self.is_view_base(it));
            let is_wrapper = match &function {
                Some(function) => may_refuse(function.syntax) || !is_view && layers.is_empty(),
                None => !is_view && self.inherits_dispatch(class),
            };
            if is_wrapper && position == 0 {
                // The view checks for itself, in a way that has no name.
                wrapping.usage.is_whole = false;
            } else if let Some(used) = self.used(class).filter(|_| is_wrapper) {
                add(&mut wrapping.usage, used, runs);
            }
            if own.is_some() {
                copier = copier.filter(|_| is_skipped);
                if !function.is_some_and(|it| passes_on(it.syntax, "dispatch")) {
                    (wrapping.usage.is_doubted, is_sure) = (true, false);
                }
            } else if is_decorated {
                copier = copier.or(Some(class));
            }
        }
        is_sure && copier.is_none_or(|it| !self.is_rest_class(chain[0]) || self.is_rest_class(it))
    }

    fn inherits_dispatch(&mut self, class: Value) -> bool {
        self.machine.inherited(class, "dispatch").is_some()
            || self.machine.lineage(class).into_iter().any(|it| self.role(it) == Some(Role::Guard))
    }

    /// Adds the decorators of the handler. Those of one that it overrides run only if it calls that.
    fn follow_handler(&mut self, class: Value, name: &str, wrapping: &mut Wrapping) {
        let mut is_sure = true;
        for class in self.machine.lineage(class) {
            self.wrap_by_class(class, name, wrapping, is_sure);
            let Some(own) = self.machine.own_member(class, name) else {
                let base = bases::of(&self.machine, class);
                is_sure &= self.machine.class(class).is_some()
                    || base.is_some_and(|it| !it.handlers.contains(&name));
                continue;
            };
            self.machine.undecorated(own).0.iter().for_each(|it| self.wrap(wrapping, it, is_sure));
            let function = self.machine.function(own);
            if let Some(function) = function.as_ref().filter(|_| is_sure) {
                let body = of_python_function(self.db, function.file, function.syntax);
                (wrapping.usage.calls, wrapping.usage.tests) = (body.calls, body.tests);
            }
            if !function.is_some_and(|it| calls_super(it.syntax, name)) {
                return;
            }
            is_sure = false;
        }
    }

    /// Adds what the decorators of the class put around its `method`, and gives whether there is any.
    fn wrap_by_class(
        &mut self,
        class: Value,
        method: &str,
        wrapping: &mut Wrapping,
        is_sure: bool,
    ) -> bool {
        let mut is_wrapped = false;
        let Some(layers) = self.layers_of_class(class) else {
            wrapping.usage.is_doubted = true;
            return false;
        };
        for layer in layers {
            let machine = &self.machine;
            if !machine.is(maker(machine, layer.decorator), "django", "method_decorator") {
                // What a decorator of the project does to the class, the machine has done.
                let is_same = machine.undecorated(layer.result).1 == class;
                wrapping.usage.is_doubted |= !is_same && !only_marks(machine, layer.decorator);
                continue;
            }
            let name = machine.call_of(layer.decorator).and_then(|it| it.arguments.get(1, "name"));
            match name.and_then(|it| machine.string(it)) {
                Some(name) if name != method => {}
                Some(_) => {
                    self.wrap_method(wrapping, &layer, is_sure);
                    is_wrapped = true;
                }
                None => wrapping.usage.is_doubted = true,
            }
        }
        is_wrapped
    }

    /// `None` if it has decorators that cannot be found, since it is not at the top of its file.
    pub fn layers_of_class(&mut self, value: Value) -> Option<Vec<Rc<Decorated<'db>>>> {
        let Some(class) = self.machine.class(value).filter(|it| !it.syntax.decorators.is_empty())
        else {
            return Some(Vec::new());
        };
        let bound = self.machine.global(class.file, &class.syntax.name)?;
        let (layers, inner) = self.machine.undecorated(bound);
        (inner == value).then_some(layers)
    }
}
