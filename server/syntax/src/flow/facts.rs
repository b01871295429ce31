//! What a file's code does, at any depth: its calls, variables, functions, conditions and classes.
//!
//! A [`Flow`] is a set of flat tables that refer to each other by index. Its expressions are
//! shallow: a call inside one is an [`ExprKind::Result`], a local name is an [`ExprKind::Local`],
//! and a function names its [`Body`]. So each call has an identity, and nothing is stored twice.

use std::ops::Index;

use serde::{Deserialize, Serialize};

use crate::facts::{
    BodyId, Call, CallId, Doc, EnvSource, Expr, ExprKind, SpanId, Type, VariableId,
};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flow {
    /// Every call and `new`. A call comes after those in its callee and its arguments, so the
    /// links of a chain are in the order in which they run.
    pub calls: Vec<CallSite>,
    pub variables: Vec<Variable>,
    /// One for each function, arrow function and method.
    pub bodies: Vec<Body>,
    pub guards: Vec<Guard>,
    pub assignments: Vec<Assignment>,
    pub classes: Vec<Class>,
    pub env_lookups: Vec<EnvLookup>,
    /// A parse error or the limit on nesting may have hidden something.
    pub is_partial: bool,
    /// The top-level variables, sorted by name.
    pub(crate) by_name: Vec<VariableId>,
    /// For each body, a range of `calls` that holds all of those within it.
    pub(crate) call_ranges: Vec<std::ops::Range<u32>>,
}

/// Where a piece of code stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Context {
    /// The top-level variable, function or class whose declaration holds the code.
    pub owner: Option<VariableId>,
    /// The innermost function around the code.
    pub body: Option<BodyId>,
    /// The innermost branch or loop around the code, within that function.
    pub guard: Option<GuardId>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallSite {
    /// An [`ExprKind::Call`] or an [`ExprKind::New`].
    pub expr: Expr,
    pub context: Context,
    /// The variable or property that holds the result, or the named function that returns it.
    pub holder: Option<String>,
    /// The code copes with an undefined result, as for [`crate::EnvRead::has_fallback`].
    pub has_fallback: bool,
    /// The comment right above the call's statement, on one line.
    pub comment: Option<String>,
}

/// A declared name: a variable, a parameter, a function or a class. Imports are not included.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variable {
    /// `export default <expression>` declares a variable named `default`.
    pub name: String,
    pub origin: Origin,
    /// What a parameter is if it is not given.
    pub default: Option<Box<Expr>>,
    /// Where it is declared. A parameter stands inside its function.
    pub context: Context,
    pub annotation: Option<Box<Type>>,
    pub doc: Option<Box<Doc>>,
    /// Expressions refer to a top-level variable by [`ExprKind::Name`], as they do to an import.
    pub is_top_level: bool,
    /// The file assigns to the variable or to a member, or calls `push`, `set` or the like on it.
    pub mutated: bool,
    pub at: SpanId,
}

/// Where a variable's first value comes from. A `path` holds the keys and indices that lead from
/// the whole value to a destructured name, and is empty for a plain name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Value(Expr),
    Parameter {
        body: BodyId,
        position: u32,
        path: Vec<String>,
    },
    /// `...rest`, which has the arguments from `position` on.
    Rest {
        body: BodyId,
        position: u32,
    },
    /// The variable of `for (const … of list)`.
    Item {
        list: Expr,
        path: Vec<String>,
    },
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    /// Where the function itself is written.
    pub context: Context,
    /// Each `return` and `throw`. The expression of an arrow function is a `return`.
    pub exits: Vec<Exit>,
    /// The whole function.
    pub at: SpanId,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exit {
    pub value: Option<Expr>,
    pub throws: bool,
    pub guard: Option<GuardId>,
    /// The calls from this one on are written after the exit, so it may skip them.
    pub next_call: CallId,
}

/// An index into [`Flow::guards`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GuardId(pub u32);

/// A branch or a loop: code that may not run, or may run many times.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guard {
    pub kind: GuardKind,
    /// Where the branch or the loop itself stands.
    pub context: Context,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum GuardKind {
    /// A branch of `if`, which runs when the truth of `test` equals `holds`. A branch of `?:`,
    /// `&&`, `||` or `??` is one too, if it may hold a call.
    If {
        test: Expr,
        holds: bool,
    },
    /// A `case`, with the labels of the empty cases that fall into it. `None` is `default`.
    Case {
        subject: Expr,
        labels: Vec<Option<Expr>>,
    },
    /// The body of a loop, with the list if the loop is `for … of`.
    Loop(Option<Expr>),
    Catch,
}

/// A use of env vars that names none: `env[key]`, or `...env`, whose key is `Unknown`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct EnvLookup {
    pub source: EnvSource,
    pub key: Expr,
    /// As for [`crate::EnvRead::has_fallback`].
    pub has_fallback: bool,
    pub context: Context,
}

/// `target = value`, as in `module.exports = router` or `this.app = create()`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assignment {
    pub target: Expr,
    pub value: Expr,
    pub context: Context,
    /// The calls from this one on come after the assignment.
    pub next_call: CallId,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Class {
    pub name: Option<String>,
    /// `@a.b(c)` is the result of that call, and `@a` is a name.
    pub decorators: Vec<Expr>,
    pub extends: Option<Expr>,
    pub members: Vec<ClassMember>,
    pub context: Context,
    /// The name, or the whole class if it has none.
    pub at: SpanId,
}

/// A method or a field. One with a computed name is left out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClassMember {
    pub name: String,
    pub is_static: bool,
    pub decorators: Vec<Expr>,
    /// The decorators of a method's parameters, each with the parameter's position.
    pub parameter_decorators: Vec<(u32, Expr)>,
    /// A method is a function. A field has its first value, if it has one.
    pub value: Option<Expr>,
    pub annotation: Option<Type>,
    pub doc: Option<Doc>,
    /// The name.
    pub at: SpanId,
}

impl Flow {
    /// Builds the tables that keep a question about one name or function from scanning the whole file.
    pub(crate) fn build_tables(&mut self) {
        let variables = (0..self.variables.len() as u32).map(VariableId);
        let mut by_name: Vec<_> = variables.filter(|id| self[*id].is_top_level).collect();
        by_name.sort_by_key(|id| &self[*id].name);
        let mut ranges = vec![None::<std::ops::Range<u32>>; self.bodies.len()];
        for (id, site) in (0..).zip(&self.calls) {
            for body in std::iter::successors(site.context.body, |inner| self[*inner].context.body)
            {
                ranges[body.0 as usize].get_or_insert(id..id).end = id + 1;
            }
        }
        self.by_name = by_name;
        self.call_ranges = ranges.into_iter().map(Option::unwrap_or_default).collect();
    }

    /// The last top-level variable of this name.
    pub fn top_level(&self, name: &str) -> Option<&Variable> {
        let end = self.by_name.partition_point(|id| self[*id].name.as_str() <= name);
        Some(&self[*self.by_name[..end].last()?]).filter(|variable| variable.name == name)
    }

    /// The calls in a function, with those in the functions that are written inside it.
    pub fn calls_within(&self, body: BodyId) -> impl Iterator<Item = &CallSite> {
        self.call_ids_within(body).map(|id| &self[id])
    }

    pub fn call_ids_within(&self, body: BodyId) -> impl Iterator<Item = CallId> {
        let ids = self.call_ranges.get(body.0 as usize).cloned().unwrap_or_default().map(CallId);
        ids.filter(move |id| self.is_within(self[*id].context, body))
    }

    pub fn is_within(&self, context: Context, body: BodyId) -> bool {
        std::iter::successors(context.body, |inner| self[*inner].context.body).any(|it| it == body)
    }

    /// The branches and loops around some code within its function, innermost first.
    pub fn guards_of(&self, context: Context) -> impl Iterator<Item = &Guard> {
        let guard = |context: Context| context.guard.map(|id| &self[id]);
        std::iter::successors(guard(context), move |inner| guard(inner.context))
    }

    /// Splits `a.b(1).c(2)` into its start, `a`, and its method calls in the order of the text.
    /// The start of `f(0).b(1)` is the result of `f(0)`.
    pub fn chain<'f>(&'f self, mut expr: &'f Expr) -> (&'f Expr, Vec<&'f CallSite>) {
        let mut links = Vec::new();
        while let ExprKind::Result(id) = expr.kind
            && let ExprKind::Call(call) = &self[id].expr.kind
            && let ExprKind::Member(object, _) = &call.callee.kind
        {
            links.push(&self[id]);
            expr = object;
        }
        links.reverse();
        (expr, links)
    }
}

impl CallSite {
    pub fn call(&self) -> &Call {
        match &self.expr.kind {
            ExprKind::Call(call) | ExprKind::New(call) => call,
            _ => unreachable!("only calls are recorded as call sites"),
        }
    }

    /// The name of the method that is called, or of the top-level or global function.
    pub fn name(&self) -> Option<&str> {
        match &self.call().callee.kind {
            ExprKind::Name(name) | ExprKind::Member(_, name) => Some(name),
            _ => None,
        }
    }
}

macro_rules! index_by {
    ($($id:ty => $table:ident: $row:ty),*) => {$(
        impl Index<$id> for Flow {
            type Output = $row;
            fn index(&self, id: $id) -> &$row {
                &self.$table[id.0 as usize]
            }
        }
    )*};
}

index_by!(
    CallId => calls: CallSite,
    VariableId => variables: Variable,
    BodyId => bodies: Body,
    GuardId => guards: Guard
);
