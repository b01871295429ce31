//! What one decorator does to a view.

use agentsmap_code::definition::{Definition, Home};
use agentsmap_code::usage::{Usage, Use};
use agentsmap_protocol::Method;
use agentsmap_python::machine::{Arguments, Decorated, Machine, Object, Value};
use agentsmap_python::syntax::{At, Expr, ExprKind, Statement};

use super::reader::{Reader, add};

/// The home of those of Django's decorators that guard nothing, and so are no habit of an app.
pub(super) const PLUMBING: &str = "django.views";
/// The packages whose decorators only describe a view, or copy a function's name.
const MARKING: [&str; 6] =
    ["drf_spectacular", "drf_yasg", "rest_framework", "functools", "typing", "builtins"];

/// The function that a decorator such as `limit(5)` or `limit` comes from.
pub(super) fn maker(machine: &Machine<'_>, decorator: Value) -> Value {
    machine.call_of(decorator).map_or(decorator, |it| it.callee)
}

pub(super) fn only_marks(machine: &Machine<'_>, decorator: Value) -> bool {
    let maker = maker(machine, decorator);
    MARKING.iter().any(|it| machine.name_in(maker, it).is_some())
        || machine.is(maker, "django", "login_not_required")
}

/// `None` unless all of the list is known.
pub(super) fn methods_in(machine: &Machine<'_>, list: Value) -> Option<Vec<Method>> {
    let items = machine.items(list);
    let names = items.all.iter().map(|it| machine.string(it.value).filter(|_| !it.is_conditional));
    let names = names.collect::<Option<Vec<_>>>().filter(|_| !items.is_open)?;
    Some(names.into_iter().filter_map(|it| Method::named(&it.to_uppercase())).collect())
}

/// The only methods that a decorator of Django's lets through.
fn limit(machine: &Machine<'_>, decorator: Value) -> Option<Vec<Method>> {
    match machine.name_in(maker(machine, decorator), "django")? {
        "require_GET" => Some(vec![Method::Get]),
        "require_POST" => Some(vec![Method::Post]),
        "require_safe" => Some(vec![Method::Get, Method::Head]),
        "require_http_methods" => methods_in(
            machine,
            machine.call_of(decorator)?.arguments.get(0, "request_method_list")?,
        ),
        _ => None,
    }
}

/// What some decorators come to.
#[derive(Clone, Default)]
pub(super) struct Wrapping {
    pub usage: Usage,
    /// Each list of the only methods that pass.
    limits: Vec<Vec<Method>>,
}

impl Wrapping {
    pub fn allows(&self, method: Method) -> bool {
        self.limits.iter().all(|it| it.contains(&method))
    }

    /// The methods that pass. It is `[None]` if any does.
    pub fn methods(&self) -> Vec<Option<Method>> {
        match self.limits.first() {
            Some(first) => first.iter().copied().filter(|it| self.allows(*it)).map(Some).collect(),
            None => vec![None],
        }
    }
}

impl<'db> Reader<'db> {
    /// Adds a decorator of a function or a method.
    pub fn wrap(&mut self, wrapping: &mut Wrapping, layer: &Decorated<'db>, is_sure: bool) {
        let machine = &self.machine;
        if machine.is(maker(machine, layer.decorator), "django", "method_decorator") {
            return self.wrap_method(wrapping, layer, is_sure);
        }
        let is_mapping = layer.written.dotted().is_some_and(|it| it.contains(".mapping."));
        if is_mapping || only_marks(machine, layer.decorator) || layer.result == layer.inner {
            return;
        }
        if let Some(methods) = limit(machine, layer.decorator).filter(|_| is_sure) {
            return wrapping.limits.push(methods);
        }
        // A decorator of the project may be made of Django's.
        let mut made = layer.result;
        while let Some(call) = machine.call_of(made).filter(|_| made > layer.inner && is_sure) {
            if made == layer.result
                && machine.call_of(call.callee).is_some()
                && only_marks(machine, call.callee)
                && call.arguments.get(0, "") == Some(layer.inner)
            {
                return;
            }
            wrapping.limits.extend(limit(machine, call.callee));
            made = call.arguments.get(0, "").unwrap_or(Value::UNKNOWN);
        }
        let results = machine.alternatives(layer.result);
        let is_wrapper = |it: &Value| {
            *it != layer.inner
                && (machine.function(*it).is_some() || machine.call_of(*it).is_some())
        };
        let is_choice =
            matches!(machine.object(layer.decorator), Object::Either(..) | Object::Unknown);
        let is_followed =
            !is_choice && results.iter().all(|it| is_wrapper(it) || *it == layer.inner);
        let wraps_always = is_followed && results.iter().all(is_wrapper);
        let used = self.named(layer.written, layer.decorator);
        if !is_followed {
            wrapping.usage.is_doubted = true;
            self.note(layer.file, format!("what `{}` makes of a view is not known", used.name));
        }
        add(&mut wrapping.usage, used, is_sure && wraps_always);
    }

    /// Adds the decorators that a `method_decorator` is given.
    pub fn wrap_method(&mut self, wrapping: &mut Wrapping, layer: &Decorated<'db>, is_sure: bool) {
        let Some(call) = self.machine.call_of(layer.decorator) else { return };
        let given = call.arguments.find(0, "decorator");
        let (value, written) = given.map_or((Value::UNKNOWN, None), |it| (it.value, it.written));
        let mut all = vec![(value, written, true)];
        if let Object::List(items) = self.machine.object(value) {
            wrapping.usage.is_doubted |= items.is_open;
            let texts = match written.map(|it| &it.kind) {
                Some(ExprKind::List(texts)) if texts.len() == items.all.len() => &texts[..],
                _ => &[],
            };
            all = items
                .all
                .iter()
                .enumerate()
                .map(|(at, it)| (it.value, texts.get(at), !it.is_conditional))
                .collect();
        }
        for (decorator, written, is_always) in all {
            let arguments = Arguments::of(&[layer.inner]);
            let result = self.machine.call(decorator, arguments, layer.file, layer.written.at);
            let written = written.unwrap_or(&UNWRITTEN);
            let own =
                Decorated { file: layer.file, written, decorator, inner: layer.inner, result };
            if !self.machine.is(maker(&self.machine, decorator), "django", "method_decorator") {
                self.wrap(wrapping, &own, is_sure && is_always);
            }
        }
    }

    /// Whether the attributes that inner decorators have set on the function are still there.
    pub fn keeps_attributes(&self, layer: &Decorated<'db>) -> bool {
        let machine = &self.machine;
        let is_copy = |it: &std::rc::Rc<Decorated<'db>>| {
            machine.is(maker(machine, it.decorator), "functools", "wraps")
        };
        layer.result == layer.inner
            || machine.call_of(layer.result).is_some()
            || machine.undecorated(layer.result).0.iter().any(is_copy)
    }

    /// A decorator as the source names it.
    fn named(&mut self, written: &Expr, decorator: Value) -> Use {
        let name = written.head().dotted();
        // A decorator that a factory of the project returns is known by that factory.
        let is_named =
            self.machine.origin(decorator).is_some() && self.machine.path(decorator).is_none();
        let value = if is_named { decorator } else { maker(&self.machine, decorator) };
        let mut used = self.used(value).unwrap_or_else(Use::inline);
        if let Some(function) = self.machine.function(value).filter(|_| !is_named) {
            let body = &agentsmap_python::module(self.machine.db, function.file).body;
            let outer = body.iter().rev().find_map(|it| match it {
                Statement::Function(it) if it.at.start <= function.syntax.at.start => {
                    Some(&it.name)
                }
                _ => None,
            });
            used.definition =
                Definition::in_file(function.file, outer.unwrap_or(&function.syntax.name));
            used.name = used.definition.name.clone();
        }
        if ["django.views", "django.db"].iter().any(|it| self.machine.name_in(value, it).is_some())
        {
            used.definition.home = Home::Package(PLUMBING.to_owned());
        }
        used.name = name.unwrap_or(used.name);
        used
    }
}

/// Stands for a decorator that comes from a list in a variable.
static UNWRITTEN: Expr = Expr { kind: ExprKind::None, at: At { start: 0, end: 0 } };
