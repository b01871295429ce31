//! What the decorators of a class or a method say. One that is not understood may say anything.

use agentsmap_code::flow;
use agentsmap_code::machine::{FrameId, Lazy, Machine, Site, Value};
use agentsmap_code::usage::Use;
use agentsmap_protocol::Method;
use agentsmap_syntax::{Expr, ExprKind, Function, Origin};

use super::values::{Item, argument, items, method_of, name_of, package_of, path_of, quoted};

/// Nest's own decorators that change no URL and add no wrapper.
const INERT: [&str; 12] = [
    "Catch",
    "Dependencies",
    "Global",
    "Header",
    "HttpCode",
    "Inject",
    "Injectable",
    "Redirect",
    "Render",
    "SerializeOptions",
    "UseFilters",
    "UsePipes",
];
/// The keys of the metadata from which Nest makes routes.
const RESERVED: [&str; 9] = [
    "path",
    "method",
    "host",
    "__version__",
    "__guards__",
    "__interceptors__",
    "imports",
    "controllers",
    "providers",
];

/// A guard or an interceptor.
#[derive(Clone)]
pub(super) struct Wrapper {
    pub used: Use,
    pub is_guard: bool,
    pub is_conditional: bool,
}

/// Of two decorators that set the same thing, this has the one that is applied last.
#[derive(Default)]
pub(super) struct Decorated<'db> {
    pub module: Option<Value<'db>>,
    pub controller: Option<Value<'db>>,
    /// The method, or `None` for any, and the paths.
    pub route: Option<(Option<Method>, Value<'db>)>,
    pub version: Option<Value<'db>>,
    pub wrappers: Vec<Wrapper>,
    pub binds_next: bool,
    /// Why it may be otherwise.
    pub doubts: Vec<String>,
}

impl<'db> Decorated<'db> {
    pub fn read(machine: &mut Machine<'db>, frame: FrameId, written: &'db [Expr]) -> Self {
        let mut found = Self::default();
        // The lowest decorator is applied first.
        for expr in written.iter().rev() {
            let source = Lazy { expr, frame };
            let (mut is_understood, start) = (true, found.wrappers.len());
            for item in items(machine, &[Value::Lazy(source).into()]) {
                is_understood &= found.apply(machine, &item);
            }
            found.name_own_decorator(machine, source, start);
            if !is_understood {
                let name = quoted(machine, Some(source));
                found.doubts.push(format!("the decorator {name} is not understood"));
            }
        }
        found
    }

    /// A decorator of the project's that adds the wrappers from `start` on is one itself, since it is
    /// what a new handler must be given.
    fn name_own_decorator(&mut self, machine: &mut Machine<'db>, source: Lazy<'db>, start: usize) {
        let added = &self.wrappers[start..];
        if !added.is_empty()
            && let Some(used) = machine.use_of(source).filter(|it| it.definition.file().is_some())
        {
            let is_guard = added.iter().any(|it| it.is_guard);
            let is_conditional = added.iter().all(|it| it.is_conditional);
            self.wrappers.insert(start, Wrapper { used, is_guard, is_conditional });
        }
    }

    /// Gives whether it was understood.
    fn apply(&mut self, machine: &mut Machine<'db>, item: &Item<'db>) -> bool {
        if let Value::Function(function, frame) = item.value {
            return only_marks(machine, function, frame);
        }
        let package = package_of(machine, &item.value);
        if !package.starts_with("@nestjs/common") {
            // Nest's other packages only mark a handler, for their own guards and explorers to find.
            return package.starts_with("@nestjs/");
        }
        let Some((name, call)) = machine.foreign_call(&item.value) else { return false };
        match name.as_str() {
            "applyDecorators" => self.apply_all(machine, &call, item.is_conditional),
            "UseGuards" | "UseInterceptors" => {
                let mut is_understood = true;
                for given in items(machine, &call.arguments) {
                    let used = name_of(machine, &given);
                    is_understood &= used.is_some();
                    self.wrappers.extend(used.map(|used| Wrapper {
                        used,
                        is_guard: name == "UseGuards",
                        is_conditional: given.is_conditional || item.is_conditional,
                    }));
                }
                is_understood
            }
            "SetMetadata" => {
                let key = argument(machine, &call, 0);
                !is_reserved(machine, &key)
            }
            "Bind" => {
                let parameters = items(machine, &call.arguments);
                self.binds_next |= parameters.iter().any(|it| is_next(machine, &it.value));
                true
            }
            name if INERT.contains(&name) => true,
            name => self.set(machine, name, &call).is_some() && !item.is_conditional,
        }
    }

    fn apply_all(&mut self, machine: &mut Machine<'db>, call: &Site<'db>, is_open: bool) -> bool {
        let mut is_understood = true;
        for part in items(machine, &call.arguments) {
            let part = Item { is_conditional: part.is_conditional || is_open, ..part };
            is_understood &= machine.descend(|it| self.apply(it, &part)) == Some(true);
        }
        is_understood
    }

    fn set(&mut self, machine: &mut Machine<'db>, name: &str, call: &Site<'db>) -> Option<()> {
        let first = argument(machine, call, 0);
        match name {
            "Module" => self.module = Some(first),
            "Controller" => self.controller = Some(first),
            "Version" => self.version = Some(first),
            "All" => self.route = Some((None, first)),
            "Sse" if call.arguments.len() < 2 => self.route = Some((Some(Method::Get), first)),
            "QueryMethod" => self.route = Some((Some(Method::Query), first)),
            "RequestMapping" => {
                let method = match machine.get(&first, "method") {
                    Value::Nothing => Some(Method::Get),
                    method => method_of(machine, &method)?,
                };
                self.route = Some((method, machine.get(&first, "path")));
            }
            name => self.route = Some((Some(Method::named(&name.to_uppercase())?), first)),
        }
        Some(())
    }
}

/// Whether a parameter's decorator gives the handler the means to pass a request on.
pub(super) fn is_next<'db>(machine: &Machine<'db>, decorator: &Value<'db>) -> bool {
    path_of(machine, decorator) == "Next()"
}

fn is_reserved<'db>(machine: &Machine<'db>, key: &Value<'db>) -> bool {
    key.options().iter().any(|key| match key {
        Value::Text(key) => RESERVED.contains(&key.text.as_str()),
        key => package_of(machine, key).starts_with("@nestjs/common"),
    })
}

/// Whether a hand-written decorator does nothing but keep metadata of its own.
fn only_marks<'db>(machine: &mut Machine<'db>, function: &'db Function, frame: FrameId) -> bool {
    let Some(body) = function.body else { return false };
    let flow = flow(machine.db, machine.file_of_frame(frame));
    // What a decorator returns takes the place of the method or the class.
    let keeps_target = flow[body].exits.iter().filter_map(|it| it.value.as_ref()).all(|it| {
        matches!(it.kind, ExprKind::Nothing | ExprKind::Result(_))
            || matches!(it.kind, ExprKind::Local(id) if matches!(flow[id].origin, Origin::Parameter { body: of, .. } if of == body))
    });
    keeps_target
        && !flow.assignments.iter().any(|it| flow.is_within(it.context, body))
        && flow.calls_within(body).all(|site| {
            let callee = machine.spelling(Lazy { expr: &site.call().callee, frame });
            let key = site.call().arguments.first().map(|it| machine.evaluate(frame, it));
            callee.is_some_and(|it| it.starts_with("Reflect.") && it.ends_with("Metadata"))
                && key.is_some_and(|key| !is_reserved(machine, &key))
        })
}
