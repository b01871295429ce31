//! From an exported value, through its wrappers, to the function inside.

use agentsmap_db::File;
use agentsmap_protocol::Method;
use agentsmap_syntax::{BodyId, Call, Expr, ExprKind, Origin};

use super::arguments::{self, Given, alternatives, leads_to_function, made_by};
use super::facts::Use;
use crate::definition::Definition;
use crate::lookup::{Lookup, Meaning, Value};
use crate::source::flow;

/// The way from a value to the function inside it.
#[derive(Default)]
pub(super) struct Way {
    pub wrappers: Vec<Use>,
    pub maybe: Vec<Use>,
    /// The project's functions that make the handler, and are given none.
    pub factories: Vec<Use>,
    /// `None` if no one function is known to be the handler.
    pub function: Option<(File, BodyId)>,
    /// The keys of the map of methods that the way leads through.
    pub methods: Vec<Method>,
    pub is_doubted: bool,
}

impl Way {
    pub fn lost() -> Self {
        Self { is_doubted: true, ..Self::default() }
    }

    /// What holds whichever of the two ways a request takes.
    fn or(self, other: Self) -> Self {
        let (wrappers, own): (Vec<_>, Vec<_>) = (self.wrappers.into_iter())
            .partition(|it| other.wrappers.iter().any(|other| other.definition == it.definition));
        let mut maybe = [own, self.maybe, other.wrappers, other.maybe].concat();
        maybe.retain(|it| wrappers.iter().all(|sure| sure.definition != it.definition));
        let is_alike = self.methods == other.methods;
        Self {
            wrappers,
            maybe,
            factories: [self.factories, other.factories].concat(),
            function: self.function.filter(|it| other.function == Some(*it)),
            methods: if is_alike { self.methods } else { Vec::new() },
            is_doubted: self.is_doubted || other.is_doubted || !is_alike,
        }
    }
}

/// Follows `value` for a request of `method`. `lookup` reads flows.
pub(super) fn unwrap<'db>(lookup: &Lookup<'db>, value: Value<'db>, method: Option<Method>) -> Way {
    let Meaning::Value(value) = lookup.follow(value) else { return Way::lost() };
    let way = lookup.inside(&value, || match &value.expr.kind {
        ExprKind::Function(function) => {
            Some(Way { function: Some((value.file, function.body?)), ..Way::default() })
        }
        ExprKind::Call(call) => through(lookup, value, call, method),
        _ => alternatives(value).map(|it| unwrap(lookup, it, method)).reduce(Way::or),
    });
    way.unwrap_or_else(Way::lost)
}

fn through<'db>(
    lookup: &Lookup<'db>,
    value: Value<'db>,
    call: &'db Call,
    method: Option<Method>,
) -> Option<Way> {
    let mut others = arguments::functions(lookup, value, call);
    let mut way = match arguments::given(lookup, value, call) {
        Given::Handler(inner) => {
            others.retain(|it| !std::ptr::eq(it.expr, inner.expr));
            let mut way = unwrap(lookup, inner, method);
            // As in `either(open, guard(closed))`, the wrapper may choose among its arguments.
            if others.iter().any(|it| call.arguments.iter().any(|own| std::ptr::eq(own, it.expr))) {
                way.maybe.append(&mut way.wrappers);
            }
            way
        }
        Given::Methods(map) => {
            others.retain(|it| map.iter().all(|entry| !std::ptr::eq(entry.1.expr, it.expr)));
            let taken = map.iter().filter(|it| method.is_none_or(|method| method == it.0));
            let way = taken.map(|it| unwrap(lookup, it.1, method)).reduce(Way::or);
            Way { methods: map.iter().map(|it| it.0).collect(), ..way.unwrap_or_default() }
        }
        Given::Parts => Way::default(),
        Given::Data => {
            let made = made_by(lookup, value.part(&call.callee)).into_iter();
            let mut way = made.map(|it| unwrap(lookup, it, method)).reduce(Way::or)?;
            let factory = Definition::of(lookup.db, value.file, &call.callee);
            way.factories.extend(factory.map(|it| Use::new(it, &[])));
            return Some(way);
        }
    };
    match start(lookup, value.file, &call.callee, &call.arguments) {
        Some(Start::Name(name)) => way.wrappers.insert(0, name),
        Some(Start::Choice(several)) => way.maybe.extend(several),
        None => way.is_doubted = true,
    }
    // As in `compose(a, b)(handler)`, it is up to the wrapper whether its other functions run.
    for other in others.into_iter().chain(arguments::earlier_functions(lookup, value, call)) {
        let inner = unwrap(lookup, other, method);
        let named = Definition::of(lookup.db, other.file, other.expr).map(|it| Use::new(it, &[]));
        way.maybe.extend(named.into_iter().chain(inner.factories).chain(inner.wrappers));
        way.maybe.extend(inner.maybe);
    }
    Some(way)
}

enum Start {
    /// `wrap` in `wrap(options)(f)`, and `client` in `client.a().b(f)`.
    Name(Use),
    /// The names among which a condition chooses.
    Choice(Vec<Use>),
}

fn start<'db>(
    lookup: &Lookup<'db>,
    file: File,
    callee: &'db Expr,
    arguments: &[Expr],
) -> Option<Start> {
    let flow = flow(lookup.db, file);
    let named = Definition::of(lookup.db, file, callee);
    // A constant that only this file knows stands for the chain that makes it.
    let own = named.as_ref().filter(|(_, it)| it.file() == Some(file));
    let made = own.and_then(|(name, _)| flow.top_level(name)).filter(|it| !it.mutated);
    let made = made.and_then(|variable| match &variable.origin {
        Origin::Value(value) => Some(value).filter(|value| {
            matches!(value.kind, ExprKind::Operation(..)) || starts_in_project(lookup, file, value)
        }),
        _ => None,
    });
    let callee = Value::new(file, callee);
    lookup.inside(&callee, || match (made, named, &callee.expr.kind) {
        (Some(value), ..) => start(lookup, file, value, &[]),
        (_, Some(named), _) => Some(Start::Name(Use::new(named, arguments))),
        (.., ExprKind::Member(object, _)) => start(lookup, file, object, &[]),
        (.., ExprKind::Local(id)) => match &flow[*id].origin {
            Origin::Value(value) if !flow[*id].mutated => start(lookup, file, value, &[]),
            _ => None,
        },
        (.., ExprKind::Result(id)) => {
            start(lookup, file, &flow[*id].call().callee, &flow[*id].call().arguments)
        }
        _ => {
            let mut found = Vec::new();
            for choice in alternatives(callee) {
                match start(lookup, file, choice.expr, arguments) {
                    Some(Start::Name(name)) => found.push(name),
                    Some(Start::Choice(names)) => found.extend(names),
                    None if leads_to_function(lookup, choice) => {}
                    None => return None,
                }
            }
            (!found.is_empty()).then_some(Start::Choice(found))
        }
    })
}

/// Whether `value` is a chain of calls whose first name is from another of the project's files.
fn starts_in_project(lookup: &Lookup<'_>, file: File, value: &Expr) -> bool {
    let flow = flow(lookup.db, file);
    let links = std::iter::successors(Some(value), |link| match &link.kind {
        ExprKind::Member(object, _) => Some(object),
        ExprKind::Result(id) => Some(&flow[*id].call().callee),
        _ => None,
    });
    let start = links.last().and_then(|start| Definition::of(lookup.db, file, start));
    start.and_then(|(_, it)| it.file()).is_some_and(|home| home != file)
}
