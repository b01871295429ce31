//! What `ConfigService` gives when no env var is set.

use agentsmap_code::flow;
use agentsmap_code::machine::{Argument, Lazy, Link, Machine, Text, Value};
use agentsmap_syntax::{ExprKind, Operator, find_word};

use super::modules::Modules;
use super::values::{argument, items, path_of};

/// The value of `given`, with each setting in it replaced by its default.
pub(super) fn resolve<'db>(
    machine: &mut Machine<'db>,
    modules: &Modules<'db>,
    given: &Argument<'db>,
) -> Value<'db> {
    let value = machine.force(given.value.clone());
    let config = Config(modules);
    let written = given.source.and_then(|it| machine.descend(|m| config.written(m, it))?);
    written.unwrap_or_else(|| config.provided(machine, &value).unwrap_or(value))
}

struct Config<'a, 'db>(&'a Modules<'db>);

impl<'db> Config<'_, 'db> {
    /// `None` unless a setting is read in it.
    fn written(&self, machine: &mut Machine<'db>, source: Lazy<'db>) -> Option<Value<'db>> {
        let source @ Lazy { expr, frame } = machine.written_as(source);
        let part = |machine: &mut Machine<'db>, expr| {
            machine.descend(|it| self.written(it, Lazy { expr, frame })).flatten()
        };
        match &expr.kind {
            ExprKind::Concat(parts) => {
                let (mut joined, mut has_setting) = (Text::default(), false);
                for expr in parts {
                    let setting = part(machine, expr);
                    has_setting |= setting.is_some();
                    let value = setting.unwrap_or(Value::Lazy(Lazy { expr, frame }));
                    joined.push(&machine.text(value).unwrap_or_else(Text::unknown));
                }
                has_setting.then_some(Value::Text(joined))
            }
            ExprKind::Operation(operator @ (Operator::Or | Operator::Coalesce), operands) => {
                let [first, second] = &operands[..] else { return None };
                let first = part(machine, first)?;
                let second =
                    part(machine, second).unwrap_or_else(|| machine.evaluate(frame, second));
                Some(match first {
                    Value::Text(it) if it.text.is_empty() && *operator == Operator::Or => {
                        Value::Unknown
                    }
                    first => or_else(first, second),
                })
            }
            // The machine takes any `get("NAME", "default")` for an env var, whatever is loaded.
            ExprKind::Result(id)
                if let call = flow(machine.db, machine.file_of(source))[*id].call()
                    && let ExprKind::Member(service, name) = &call.callee.kind
                    && let service = machine.evaluate(frame, service)
                    && is_getter(machine, &service, name) =>
            {
                let given = call.arguments.iter().map(|it| machine.evaluate(frame, it)).collect();
                Some(self.get(machine, given))
            }
            _ => {
                let value = machine.evaluate(frame, expr);
                self.provided(machine, &value)
            }
        }
    }

    /// What a value stands for that came from the service, or from `app.get(namespace.KEY)`.
    fn provided(&self, machine: &mut Machine<'db>, value: &Value<'db>) -> Option<Value<'db>> {
        let Value::Foreign(id) = value else { return None };
        match machine.foreign(*id).link.clone() {
            Link::Member(object, name) => {
                let object = machine.descend(|it| self.provided(it, &Value::Foreign(object)))??;
                Some(machine.get(&object, &name))
            }
            Link::Call(callee, call) => {
                let Link::Member(object, name) = machine.foreign(callee).link.clone() else {
                    return None;
                };
                if is_getter(machine, &Value::Foreign(object), &name) {
                    let given = (0..call.arguments.len()).map(|at| argument(machine, &call, at));
                    let given = given.collect();
                    return Some(self.get(machine, given));
                }
                let token = argument(machine, &call, 0);
                let is_namespace =
                    &*name == "get" && path_of(machine, &token) == "registerAs().KEY";
                let Value::Foreign(token) = token else { return None };
                let Link::Member(factory, _) = machine.foreign(token).link else { return None };
                is_namespace.then(|| load(machine, &Value::Foreign(factory)))
            }
            Link::Start => None,
        }
    }

    /// What is loaded comes first, then the env var of that name, then the default argument.
    fn get(&self, machine: &mut Machine<'db>, given: Vec<Value<'db>>) -> Value<'db> {
        let Some(key) = given.first().and_then(|it| machine.text(it.clone())) else {
            return Value::Unknown;
        };
        let Some(key) = key.known() else { return Value::Unknown };
        let default = given.get(1).filter(|it| !matches!(it, Value::Object(_)));
        let found = match self.loaded(machine, key) {
            Value::Nothing if !key.contains('.') => self.variable(machine, key),
            found => found,
        };
        or_else(found, default.cloned().unwrap_or(Value::Nothing))
    }

    fn loaded(&self, machine: &mut Machine<'db>, key: &str) -> Value<'db> {
        let mut found = Vec::new();
        for (name, call, is_conditional) in &self.0.configs {
            let first = argument(machine, call, 0);
            let factories =
                if name == "forFeature" { first } else { machine.member(&first, "load") };
            for factory in items(machine, &[factories.into()]) {
                let mut path = key.split('.');
                if let Some(("registerAs", call)) =
                    machine.foreign_call(&factory.value).as_ref().map(|(a, b)| (a.as_str(), b))
                {
                    let namespace = argument(machine, call, 0);
                    match machine.text(namespace).as_ref().and_then(Text::known) {
                        Some(namespace) if path.next() != Some(namespace) => continue,
                        Some(_) => {}
                        None => return Value::Unknown,
                    }
                }
                let whole = load(machine, &factory.value);
                match path.fold(whole, |object, name| machine.get(&object, name)) {
                    Value::Nothing => {}
                    _ if *is_conditional || factory.is_conditional => return Value::Unknown,
                    value => found.push(value),
                }
            }
        }
        // A factory may be listed twice. Which of two others holds depends on when each is ready.
        match found.len() {
            0 | 1 => found.pop().unwrap_or(Value::Nothing),
            _ => machine.text(Value::Either(found.into())).map_or(Value::Unknown, Value::Text),
        }
    }

    /// An env var, unless the validation of the environment gives it a default.
    fn variable(&self, machine: &mut Machine<'db>, name: &str) -> Value<'db> {
        let unset = Value::Env(name.into());
        for (_, call, _) in self.0.configs.iter().filter(|it| it.0 == "forRoot") {
            let options = argument(machine, call, 0);
            let schema = machine.get(&options, "validationSchema");
            if !matches!(schema, Value::Nothing) {
                return schema_default(machine, &schema, name)
                    .map_or(Value::Unknown, |default| or_else(unset, default));
            }
            match machine.get(&options, "validate") {
                Value::Nothing => {}
                Value::Function(_, frame) => {
                    let text = machine.file_of_frame(frame).text(machine.db).unwrap_or_default();
                    if find_word(text, name).next().is_some() {
                        return Value::Unknown;
                    }
                }
                _ => return Value::Unknown,
            }
        }
        unset
    }
}

/// Whether `service.name(…)` reads a setting.
fn is_getter<'db>(machine: &mut Machine<'db>, service: &Value<'db>, name: &str) -> bool {
    let Some((_, call)) = machine.foreign_call(service) else { return false };
    let token = argument(machine, &call, 0);
    ["get", "getOrThrow"].contains(&name) && path_of(machine, &token) == "ConfigService"
}

/// What a factory of settings returns.
fn load<'db>(machine: &mut Machine<'db>, factory: &Value<'db>) -> Value<'db> {
    let function = match machine.foreign_call(factory) {
        Some((name, call)) if name == "registerAs" => argument(machine, &call, 1),
        _ => factory.clone(),
    };
    machine.call(&function, Vec::new(), &[])
}

/// The default in `object({ NAME: string().default("a") })`. `None` if the schema is of another form.
fn schema_default<'db>(
    machine: &mut Machine<'db>,
    schema: &Value<'db>,
    name: &str,
) -> Option<Value<'db>> {
    let (_, call) = machine.foreign_call(schema).filter(|it| it.0 == "object")?;
    let fields = argument(machine, &call, 0);
    let mut link = match machine.get(&fields, name) {
        Value::Foreign(id) => id,
        Value::Nothing => return Some(Value::Nothing),
        _ => return None,
    };
    loop {
        link = match machine.foreign(link).link.clone() {
            Link::Start => return Some(Value::Nothing),
            Link::Member(object, _) => object,
            Link::Call(callee, call) => match &machine.foreign(callee).link {
                Link::Member(_, method) if &**method == "default" => {
                    return Some(argument(machine, &call, 0));
                }
                _ => callee,
            },
        };
    }
}

fn or_else<'db>(value: Value<'db>, default: Value<'db>) -> Value<'db> {
    match (value, default) {
        (value, Value::Nothing) | (Value::Nothing, value) => value,
        (Value::Env(name), Value::Text(mut text)) => {
            text.defaults.push(name.to_string());
            Value::Text(text)
        }
        (Value::Env(_), _) => Value::Unknown,
        (value, _) => value,
    }
}
