//! The guards and interceptors that a module provides for every route.

use agentsmap_code::definition::Definition;
use agentsmap_code::machine::{Argument, Lazy, Machine, Value};
use agentsmap_code::usage::Use;
use agentsmap_code::{Db, flow};
use agentsmap_db::File;
use agentsmap_syntax::{ExprKind, find_word};

use super::doubts::Doubts;
use super::modules::Module;
use super::values::{Item, items, name_of, path_of, quoted};

/// Middleware, a guard or an interceptor that runs for every request.
pub(super) struct Global<'db> {
    pub used: Option<Use>,
    pub at: Lazy<'db>,
    pub is_guard: bool,
    pub is_conditional: bool,
}

pub(super) fn globals<'db>(
    machine: &mut Machine<'db>,
    module: &Module<'db>,
    doubts: &mut Doubts,
) -> Vec<Global<'db>> {
    let list = &module.providers.value;
    let all = machine.items(list.clone()).unwrap_or_else(|| vec![list.clone()]).into_iter();
    let listed: Vec<_> = all.filter(|it| !is_class(machine, it)).map(Argument::from).collect();
    let mut found = Vec::new();
    for provider in items(machine, &listed) {
        match provider.value {
            Value::Object(_) => found.extend(provided(machine, &provider, module.is_conditional)),
            Value::Unknown => {
                let name = quoted(machine, provider.source);
                doubts.add(module.file, format!("the providers from {name} could not be followed"));
            }
            _ => {}
        }
    }
    found
}

fn provided<'db>(
    machine: &mut Machine<'db>,
    provider: &Item<'db>,
    is_open: bool,
) -> Vec<Global<'db>> {
    let token = match machine.get(&provider.value, "provide") {
        Value::Text(token) => token.text,
        token => path_of(machine, &token),
    };
    let (is_guard, mut found) = (token == "APP_GUARD", Vec::new());
    if !is_guard && token != "APP_INTERCEPTOR" {
        return found;
    }
    for key in ["useClass", "useExisting", "useValue", "useFactory"] {
        let given = Argument::from(machine.member(&provider.value, key));
        let Some(at) = given.source else { continue };
        for item in items(machine, &[given]) {
            let used = if key == "useFactory" {
                made_by(machine, &item.value)
            } else {
                name_of(machine, &item)
            };
            let is_conditional = is_open || provider.is_conditional || item.is_conditional;
            found.push(Global { used, at, is_guard, is_conditional });
        }
    }
    found
}

/// The class that a factory makes, if all that it does in the end is `new Class(…)`.
fn made_by<'db>(machine: &mut Machine<'db>, factory: &Value<'db>) -> Option<Use> {
    let Value::Function(function, frame) = *factory else { return None };
    let flow = flow(machine.db, machine.file_of_frame(frame));
    let [exit] = &flow[function.body?].exits[..] else { return None };
    let expr = exit.value.as_ref().filter(|_| exit.guard.is_none())?;
    let is_new =
        matches!(expr.kind, ExprKind::Result(id) if matches!(flow[id].expr.kind, ExprKind::New(_)));
    machine.use_of(Lazy { expr, frame }).filter(|_| is_new)
}

/// Most providers are classes, and this tells so without parsing their files.
fn is_class<'db>(machine: &Machine<'db>, provider: &Value<'db>) -> bool {
    let Value::Lazy(lazy @ Lazy { expr, .. }) = provider else { return false };
    Definition::of(machine.db, machine.file_of(*lazy), expr).is_some_and(|(_, definition)| {
        definition.file().is_some_and(|file| declares_class(machine.db, file, definition.name))
    })
}

#[salsa::tracked(returns(copy))]
fn declares_class(db: &dyn Db, file: File, name: String) -> bool {
    let text = file.text(db).unwrap_or_default();
    find_word(text, &name).any(|at| text[..at].trim_end().ends_with("class"))
}
