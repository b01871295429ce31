//! `Depends` and `Security`: in a list, as a parameter's default, and in `Annotated`.

use agentsmap_code::usage::{Use, python_definition};
use agentsmap_python::imports::is_class;
use agentsmap_python::machine::{Call, Function, Object, Value};
use agentsmap_python::syntax::{Expr, ExprKind, Parameter};

use crate::python::servers::{Endpoint, Guard, Routers, use_of};

/// How many aliases of one annotation are followed.
const MAX_ALIASES: usize = 16;

pub(super) struct Dependencies {
    pub guards: Vec<Guard>,
    /// There are no others.
    pub is_whole: bool,
}

impl Dependencies {
    pub fn of_list<'db>(routers: &Routers<'db>, list: Option<Value>, call: &Call<'db>) -> Self {
        let (items, is_whole) = routers.list(list);
        let mut found = Self { guards: Vec::new(), is_whole };
        for item in items {
            let is_marker = found.add(routers, item.value, None, item.is_conditional, call);
            found.is_whole &= is_marker;
        }
        found
    }

    pub fn of_endpoint<'db>(
        routers: &mut Routers<'db>,
        endpoint: &Endpoint<'db>,
        call: &Call<'db>,
    ) -> Self {
        let mut found = Self { guards: Vec::new(), is_whole: endpoint.shows_signature };
        let Some(function) = &endpoint.function else { return found };
        // A class whose methods are routes gets its own dependencies through other code.
        let is_unbound = matches!(routers.machine.object(endpoint.core), Object::Function(_));
        found.is_whole &=
            !(is_unbound && function.syntax.parameters.first().is_some_and(|it| it.name == "self"));
        for parameter in &function.syntax.parameters {
            found.add_parameter(routers, function, parameter, call);
        }
        found.guards.iter_mut().for_each(|it| it.is_conditional |= !endpoint.shows_signature);
        found
    }

    fn add_parameter<'db>(
        &mut self,
        routers: &mut Routers<'db>,
        function: &Function<'db>,
        parameter: &'db Parameter,
        call: &Call<'db>,
    ) {
        let annotation = parameter.annotation.as_ref();
        let marked = annotation.map(|it| match &it.kind {
            ExprKind::Item(_, index) => match &index.kind {
                ExprKind::List(all) => all.first().unwrap_or(it),
                _ => it,
            },
            _ => it,
        });
        let class = marked.map(|it| (function, it));
        let may_be_marker = |it: &&Expr| {
            matches!(it.kind, ExprKind::Call(..) | ExprKind::Choice(_)) || it.dotted().is_some()
        };
        if let Some(default) = parameter.default.as_ref().filter(may_be_marker) {
            let value = routers.machine.eval(function.signature, default);
            self.is_whole &= value != Value::UNKNOWN;
            if self.add(routers, value, class, false, call) {
                return;
            }
        }
        let Some(annotation) = annotation else { return };
        let value = match (&annotation.kind, annotation.dotted()) {
            // Most annotations are classes, whose modules are not worth parsing.
            (_, Some(name)) if is_class(routers.db, function.file, &name) => return,
            (ExprKind::Str(text), _)
                if text.chars().all(|it| it.is_alphanumeric() || it == '_') =>
            {
                routers.machine.name(function.signature, text)
            }
            (ExprKind::Str(text), _) => return self.is_whole &= !text.contains(['(', '.']),
            (ExprKind::Item(..), _) | (_, Some(_)) => {
                routers.machine.eval(function.signature, annotation)
            }
            _ => return,
        };
        let all = routers.machine.alternatives(value);
        for &value in &all {
            self.add_annotated(routers, value, class, all.len() > 1, call);
        }
    }

    /// Of several markers in `Annotated`, the last counts.
    fn add_annotated<'db>(
        &mut self,
        routers: &Routers<'db>,
        mut value: Value,
        class: Option<(&Function<'db>, &Expr)>,
        is_conditional: bool,
        call: &Call<'db>,
    ) {
        let machine = &routers.machine;
        for _ in 0..MAX_ALIASES {
            self.is_whole &= value != Value::UNKNOWN;
            let Object::Item(generic, index) = *machine.object(value) else { return };
            value = generic;
            if machine.path(generic).is_some_and(|it| it.ends_with(".Annotated")) {
                let items = machine.items(index).all;
                let Some((first, markers)) = items.split_first() else { return };
                self.is_whole &= markers.iter().all(|it| it.value != Value::UNKNOWN);
                if markers
                    .iter()
                    .rev()
                    .any(|it| self.add(routers, it.value, class, is_conditional, call))
                {
                    return;
                }
                // A type that is not known hides no marker unless it is an alias, which has a name.
                value = if first.value == Value::UNKNOWN { Value::NONE } else { first.value };
            }
        }
    }

    /// Whether `value` is a marker. One without an argument stands for `class`, the parameter's annotation.
    fn add<'db>(
        &mut self,
        routers: &Routers<'db>,
        value: Value,
        class: Option<(&Function<'db>, &Expr)>,
        is_conditional: bool,
        call: &Call<'db>,
    ) -> bool {
        let machine = &routers.machine;
        let values = machine.alternatives(value);
        let markers = values.iter().filter_map(|it| machine.call_of(*it));
        let markers: Vec<_> = markers
            .filter(|it| {
                matches!(machine.name_in(it.callee, "fastapi"), Some("Depends" | "Security"))
            })
            .collect();
        for marker in &markers {
            let Some(given) =
                marker.arguments.find(0, "dependency").filter(|it| it.value != Value::NONE)
            else {
                let named = class.and_then(|(function, expr)| {
                    let name = expr.dotted()?;
                    let definition = python_definition(routers.db, function.file, &name)?;
                    Some(Use::new((name, definition), &[]))
                });
                self.is_whole &= named.is_some();
                self.guards.extend(
                    named.map(|it| Guard::new(it, call, is_conditional || values.len() > 1)),
                );
                continue;
            };
            let all = machine.alternatives(given.value);
            for &value in &all {
                let used =
                    use_of(routers.db, machine, value, given.written.map(|it| (marker.file, it)));
                if value == Value::UNKNOWN && used.is_inline() {
                    self.is_whole = false;
                    continue;
                }
                self.guards.push(Guard::new(
                    used,
                    call,
                    is_conditional || values.len() > 1 || all.len() > 1,
                ));
            }
        }
        !markers.is_empty()
    }
}
