//! What answers a pattern: a function or a class, under any decorators.

use std::rc::Rc;

use agentsmap_code::usage::{Usage, of_python_function};
use agentsmap_db::Place;
use agentsmap_protocol::Method;
use agentsmap_python::machine::{Decorated, Object, Value};
use agentsmap_python::place;

use super::classes::{Actions, View};
use super::decorators::{Wrapping, maker, methods_in};
use super::reader::{Endpoint, Reader, append};

impl<'db> Reader<'db> {
    /// `at` is the pattern, which stands for a view that is not in the project.
    pub fn endpoints(&mut self, view: Value, at: &Place) -> Vec<Endpoint> {
        let (mut layers, mut inner) = (Vec::new(), view);
        while self.class_view(inner).is_none()
            && let Some(layer) = self.machine.outer_layer(inner)
        {
            inner = layer.inner;
            layers.push(layer);
        }
        let is_rest = |it: &Rc<Decorated<'db>>| {
            self.machine.is(maker(&self.machine, it.decorator), "rest_framework", "api_view")
        };
        let (outside, inside) =
            layers.split_at(layers.iter().position(is_rest).unwrap_or(layers.len()));
        let mut wrapping = Wrapping::default();
        outside.iter().for_each(|it| self.wrap(&mut wrapping, it, true));
        let is_exempt =
            layers.iter().any(|it| self.machine.is(it.decorator, "django", "login_not_required"));
        let mut found = match (self.class_view(inner), self.machine.function(inner)) {
            (Some(view), _) => self.of_class(&view, at),
            (None, Some(function)) => {
                let (name, place) =
                    (function.syntax.name.clone(), place(function.file, function.syntax.at));
                let usage = of_python_function(self.db, function.file, function.syntax);
                self.of_function(Endpoint { name, method: None, place, usage }, inside)
            }
            (None, None) => vec![self.of_unknown(inner, at)],
        };
        if self.requires_login
            && !is_exempt
            && inside.is_empty()
            && self.class_view(inner).is_none_or(|it| !self.is_rest_class(it.class))
        {
            // A view may be exempt through an attribute, which any code can set.
            let middleware = self
                .machine
                .make_installed("django.contrib.auth.middleware.LoginRequiredMiddleware");
            wrapping.usage.maybe.extend(self.used(middleware));
        }
        if let [only @ Endpoint { method: None, .. }] = &found[..] {
            found = wrapping
                .methods()
                .into_iter()
                .map(|method| Endpoint { method, ..only.clone() })
                .collect();
        }
        found.retain(|it| it.method.is_none_or(|it| wrapping.allows(it)));
        for endpoint in &mut found {
            let Usage { wrappers, maybe, is_doubted, .. } = wrapping.usage.clone();
            let outer = Usage { wrappers, maybe, is_doubted, ..endpoint.usage.clone() };
            let own = std::mem::replace(&mut endpoint.usage, outer);
            append(&mut endpoint.usage, own, true);
        }
        found
    }

    /// The class and the options of what `as_view` gave.
    fn class_view(&mut self, view: Value) -> Option<View> {
        let call = self.machine.call_of(view)?;
        let class = match self.machine.object(call.callee).clone() {
            Object::Attribute(class, name) if &*name == "as_view" => class,
            Object::Installed(path) => self.machine.make_installed(path.strip_suffix(".as_view")?),
            _ => return None,
        };
        let actions = call.arguments.find(0, "actions").and_then(|it| self.actions_in(it.value));
        let given = |name: &str| call.arguments.named(name);
        Some(View {
            class,
            actions,
            permissions: given("permission_classes"),
            allowed: given("http_method_names"),
        })
    }

    /// A dict such as `{"get": "list"}`, if all of it is known.
    pub fn actions_in(&self, dict: Value) -> Option<Actions> {
        let items = self.machine.items(dict);
        let action = |it: &agentsmap_python::machine::Item| {
            let method = Method::named(&self.machine.string(it.key)?.to_uppercase())?;
            Some((method, self.machine.string(it.value).filter(|_| !it.is_conditional)?.to_owned()))
        };
        items.all.iter().map(action).collect::<Option<_>>().filter(|_| !items.is_open)
    }

    /// `layers` start with DRF's `api_view`, if the function has that.
    fn of_function(
        &mut self,
        mut endpoint: Endpoint,
        layers: &[Rc<Decorated<'db>>],
    ) -> Vec<Endpoint> {
        let Some((api_view, inside)) = layers.split_first() else { return vec![endpoint] };
        let given = self
            .machine
            .call_of(api_view.decorator)
            .and_then(|it| it.arguments.get(0, "http_method_names"));
        let methods = given.map_or(Some(vec![Method::Get]), |it| methods_in(&self.machine, it));
        let own = inside.iter().enumerate().find_map(|(position, it)| {
            let call = self.machine.call_of(it.decorator)?;
            let list = call.arguments.get(0, "permission_classes");
            self.machine
                .is(call.callee, "rest_framework", "permission_classes")
                .then_some((position, list?))
        });
        let before = &inside[..own.map_or(inside.len(), |it| it.0)];
        // A decorator of the project may set the attribute by itself.
        let sets_them = |it: &Rc<Decorated<'db>>| {
            [it.inner, it.result]
                .iter()
                .any(|it| self.machine.assigned(*it, "permission_classes").is_some())
                || self.machine.function(it.decorator).is_some()
                    && self.machine.call_of(it.result).is_some_and(|it| {
                        self.machine.is(
                            maker(&self.machine, it.callee),
                            "rest_framework",
                            "permission_classes",
                        )
                    })
        };
        let is_sure = !before.iter().any(sets_them)
            && (own.is_none() || before.iter().all(|it| self.keeps_attributes(it)));
        let usage = self.permissions_in(own.map_or(self.default_permissions, |it| it.1));
        endpoint.usage.is_doubted |= !is_sure || methods.is_none();
        append(&mut endpoint.usage, usage, is_sure);
        if endpoint.usage.is_doubted {
            self.note(
                endpoint.place.file,
                format!("the permissions or methods of `{}` are not known", endpoint.name),
            );
        }
        let mut wrapping = Wrapping::default();
        inside.iter().for_each(|it| self.wrap(&mut wrapping, it, true));
        append(&mut endpoint.usage, wrapping.usage.clone(), true);
        let Some(methods) = methods else { return vec![endpoint] };
        let allowed = methods.into_iter().filter(|it| wrapping.allows(*it));
        allowed.map(|it| Endpoint { method: Some(it), ..endpoint.clone() }).collect()
    }

    fn of_unknown(&mut self, view: Value, at: &Place) -> Endpoint {
        // A call that we do not know may give patterns, as `include` does.
        let is_object = matches!(self.machine.object(view), Object::Instance(_));
        if !is_object && self.machine.path(view).is_none_or(|it| it.ends_with("urls")) {
            self.site.table.doubt(at.file, "a pattern's view could not be determined".to_owned());
        }
        let usage = Usage { is_doubted: true, ..Usage::default() };
        Endpoint { name: String::new(), method: None, place: at.clone(), usage }
    }
}
