//! The facts about one handler.

use agentsmap_db::Place;
use agentsmap_protocol::Method;
use agentsmap_syntax::{Expr, ExprKind, Key};
use serde_json::Value;

use crate::definition::{Definition, Home};

/// A function that answers requests: a route's handler, or an action.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Handler {
    /// The export or the key that holds it.
    pub name: String,
    /// `None` if it is not tied to one method.
    pub method: Option<Method>,
    pub place: Place,
    pub usage: Usage,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Usage {
    /// What surely runs for every request, outermost first.
    pub wrappers: Vec<Use>,
    /// What runs under a condition, or for some of the handler's URLs.
    pub maybe: Vec<Use>,
    /// Something on a request's way to it was not understood, so its wrappers may be others.
    pub is_doubted: bool,
    /// The imported functions that it calls, each once, in the order in which they first run. Anything
    /// else that gets its request is here too, as no direct call.
    pub calls: Vec<Use>,
    /// What it tests before it answers 401 or 403 by itself, as `locals.user`.
    pub tests: Vec<Use>,
    /// The function itself was found and read in full, so what the lists lack is absent.
    pub is_whole: bool,
}

/// A wrapper, or a function that is called.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Use {
    /// The name as the handler's file writes it.
    pub name: String,
    pub definition: Definition,
    /// The keys of the object literals that it is given, each with its value if that is a literal.
    pub options: Vec<(String, Option<Value>)>,
    /// The handler makes the call itself, not through another function of its file.
    pub is_direct: bool,
    /// The call is a step of its own that runs for every request, as a check or a parser does. It is
    /// given a part of the request, or constants alone.
    pub is_routine: bool,
    /// The call is given the handler's first parameter, so it may do the handler's work.
    pub gets_request: bool,
    /// The call is given a function, so a part of the handler may run inside it.
    pub takes_function: bool,
    /// The call is given nothing but constants.
    pub takes_constants: bool,
    pub outcome: Outcome,
}

/// What a handler does with a call's result. The later variant says more of a guard.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Used,
    /// The call is a statement of its own, which always runs.
    Dropped,
    /// The handler may end early because of the result, and else works with it.
    Tested,
    /// The result serves only to decide whether the handler ends early.
    Decides,
    /// The handler may answer 401 or 403 because of the result.
    Denies,
}

impl Use {
    /// Stands for middleware that has no name, so that its handlers do not seem to have none.
    pub fn inline() -> Self {
        let definition = Definition { home: Home::Package(String::new()), name: String::new() };
        Self::new(("inline".to_owned(), definition), &[])
    }

    /// A test that a handler makes by itself. Without a name, it is [`Self::inline`].
    pub fn test(name: &str) -> Self {
        let definition = Definition { home: Home::Package(String::new()), name: name.to_owned() };
        Self { outcome: Outcome::Denies, ..Self::new((name.to_owned(), definition), &[]) }
    }

    pub fn is_inline(&self) -> bool {
        self.definition.name.is_empty()
    }

    pub fn new((name, definition): (String, Definition), arguments: &[Expr]) -> Self {
        let objects = arguments.iter().filter_map(|argument| match &argument.kind {
            ExprKind::Object(properties) => Some(properties),
            _ => None,
        });
        let options = objects.flatten().filter_map(|it| match (&it.key, &it.value.kind) {
            (_, ExprKind::Function(_)) => None,
            // The keys of a map of methods are no options.
            (Key::Name(key), _) if Method::named(key).is_none() => {
                Some((key.clone(), literal(&it.value)))
            }
            _ => None,
        });
        Self {
            name,
            definition,
            options: options.collect(),
            is_direct: true,
            is_routine: true,
            gets_request: false,
            takes_function: false,
            takes_constants: false,
            outcome: Outcome::Used,
        }
    }
}

fn literal(expr: &Expr) -> Option<Value> {
    match &expr.kind {
        ExprKind::Bool(flag) => Some((*flag).into()),
        ExprKind::Str(text) => Some(text.as_str().into()),
        ExprKind::Array(items) => items.iter().map(|item| literal(&item.value)).collect(),
        _ => None,
    }
}
