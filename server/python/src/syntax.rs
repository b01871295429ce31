//! What a Python file says, as owned facts.

use serde::{Deserialize, Serialize};

/// A range of the file's bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct At {
    pub start: u32,
    pub end: u32,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Module {
    pub body: Vec<Statement>,
    /// Some of the text was not understood, or none could be read.
    pub is_partial: bool,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Statement {
    Expr(Expr),
    /// `a = b = value`, or `a: annotation` with or without a value.
    Assign {
        targets: Vec<Expr>,
        annotation: Option<Expr>,
        value: Option<Expr>,
    },
    /// `target += value`, where the operator is `+`.
    Update {
        target: Expr,
        operator: String,
        value: Expr,
    },
    Import(Vec<Import>),
    Function(Box<Function>),
    Class(Box<Class>),
    /// Each test with its block, and then the `else`. A `match` has tests that are `Other`.
    If {
        arms: Vec<(Expr, Vec<Statement>)>,
        otherwise: Vec<Statement>,
    },
    For {
        target: Expr,
        items: Expr,
        body: Vec<Statement>,
    },
    While {
        test: Expr,
        body: Vec<Statement>,
    },
    /// `body` includes the `else`.
    Try {
        body: Vec<Statement>,
        handlers: Vec<Vec<Statement>>,
        finally: Vec<Statement>,
    },
    /// Each value with its target.
    With {
        items: Vec<(Expr, Option<Expr>)>,
        body: Vec<Statement>,
    },
    Return(Option<Expr>),
    Raise(Option<Expr>),
    Assert(Expr),
    Delete(Vec<Expr>),
    /// `global` or `nonlocal`.
    Outer(Vec<String>),
    Break,
    Continue,
}

/// One name that an import binds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    /// With its leading dots.
    pub module: String,
    /// What `from` takes of the module, which may be `*`.
    pub name: Option<String>,
    pub alias: Option<String>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    /// It is empty for a lambda.
    pub name: String,
    /// The place of the name.
    pub at: At,
    /// Outermost first.
    pub decorators: Vec<Expr>,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Statement>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub spread: Spread,
    pub annotation: Option<Expr>,
    pub default: Option<Expr>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Spread {
    No,
    /// `*items`
    Items,
    /// `**entries`
    Entries,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Class {
    pub name: String,
    /// The place of the name.
    pub at: At,
    pub decorators: Vec<Expr>,
    /// Its bases, and keywords such as `table=True`.
    pub arguments: Vec<Argument>,
    pub body: Vec<Statement>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Argument {
    pub name: Option<String>,
    pub value: Expr,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expr {
    pub kind: ExprKind,
    pub at: At,
}

/// Brackets and `await` leave no trace.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExprKind {
    None,
    Bool(bool),
    Int(i64),
    Str(String),
    /// The parts of an f-string.
    Format(Vec<Expr>),
    Name(String),
    Attribute(Box<Expr>, String),
    /// `a[b, c]` has a list as its index.
    Item(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Argument>),
    /// A list, a tuple or a set.
    List(Vec<Expr>),
    /// An entry without a key is `**entries`.
    Dict(Vec<(Option<Expr>, Expr)>),
    Spread(Spread, Box<Expr>),
    /// Arithmetic, a comparison, `and` or `or`.
    Binary(Box<Expr>, String, Box<Expr>),
    Not(Box<Expr>),
    /// The test, the value if it holds, and the value if not.
    Choice(Box<[Expr; 3]>),
    Lambda(Box<Function>),
    Comprehension(Box<Comprehension>),
    /// `name := value`
    Named(String, Box<Expr>),
    /// Anything else, with the expressions in it.
    Other(Vec<Expr>),
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comprehension {
    /// Only that of a dict has one.
    pub key: Option<Expr>,
    pub value: Expr,
    /// `for target in items`, or without a target `if test`.
    pub clauses: Vec<(Option<Expr>, Expr)>,
}

impl Module {
    pub(crate) fn unread() -> Self {
        Self { body: Vec::new(), is_partial: true }
    }
}

impl Import {
    /// The name that it binds.
    pub fn local(&self) -> &str {
        let top = || self.module.split('.').next().unwrap_or_default();
        self.alias.as_deref().or(self.name.as_deref()).unwrap_or_else(top)
    }
}

impl Statement {
    /// The blocks directly in it, with those of a function or a class.
    pub fn blocks(&self) -> Vec<&[Statement]> {
        match self {
            Self::Function(it) => vec![&it.body],
            Self::Class(it) => vec![&it.body],
            Self::If { arms, otherwise } => {
                arms.iter().map(|it| &it.1[..]).chain([&otherwise[..]]).collect()
            }
            Self::For { body, .. } | Self::While { body, .. } | Self::With { body, .. } => {
                vec![body]
            }
            Self::Try { body, handlers, finally } => {
                [body].into_iter().chain(handlers).chain([finally]).map(|it| &it[..]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The expressions directly in it.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Expr(it) | Self::Assert(it) | Self::While { test: it, .. } => vec![it],
            Self::Assign { targets, annotation, value } => {
                targets.iter().chain(annotation).chain(value).collect()
            }
            Self::Update { target, value, .. } | Self::For { target, items: value, .. } => {
                vec![target, value]
            }
            Self::Function(it) => it.decorators.iter().chain(it.signature()).collect(),
            Self::Class(it) => {
                it.decorators.iter().chain(it.arguments.iter().map(|it| &it.value)).collect()
            }
            Self::If { arms, .. } => arms.iter().map(|it| &it.0).collect(),
            Self::With { items, .. } => items.iter().map(|it| &it.0).collect(),
            Self::Return(it) | Self::Raise(it) => it.iter().collect(),
            Self::Delete(all) => all.iter().collect(),
            Self::Import(_) | Self::Try { .. } | Self::Outer(_) | Self::Break | Self::Continue => {
                Vec::new()
            }
        }
    }
}

impl Function {
    /// The annotations and defaults of its parameters.
    pub fn signature(&self) -> impl Iterator<Item = &Expr> {
        self.parameters.iter().flat_map(|it| it.annotation.iter().chain(&it.default))
    }
}

impl Expr {
    /// `a.b.c`, if it is only that.
    pub fn dotted(&self) -> Option<String> {
        match &self.kind {
            ExprKind::Name(name) => Some(name.clone()),
            ExprKind::Attribute(object, name) => Some(format!("{}.{name}", object.dotted()?)),
            _ => None,
        }
    }

    /// The `a.b` of `a.b` and of `a.b(c)(d)`.
    pub fn head(&self) -> &Self {
        match &self.kind {
            ExprKind::Call(callee, _) => callee.head(),
            _ => self,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let ExprKind::Str(text) = &self.kind { Some(text) } else { None }
    }

    /// Visits it and each expression in it, outer ones first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        let inner: Vec<&Self> = match &self.kind {
            ExprKind::Format(all) | ExprKind::List(all) | ExprKind::Other(all) => {
                all.iter().collect()
            }
            ExprKind::Attribute(it, _)
            | ExprKind::Spread(_, it)
            | ExprKind::Not(it)
            | ExprKind::Named(_, it) => vec![it],
            ExprKind::Item(a, b) | ExprKind::Binary(a, _, b) => vec![a, b],
            ExprKind::Call(callee, all) => {
                [&**callee].into_iter().chain(all.iter().map(|it| &it.value)).collect()
            }
            ExprKind::Dict(all) => all.iter().flat_map(|it| it.0.iter().chain([&it.1])).collect(),
            ExprKind::Choice(all) => all.iter().collect(),
            ExprKind::Lambda(it) => it.body.iter().flat_map(Statement::exprs).collect(),
            ExprKind::Comprehension(it) => {
                it.clauses.iter().map(|it| &it.1).chain(&it.key).chain([&it.value]).collect()
            }
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|it| it.walk(visit));
    }
}

/// Visits each statement of `block` at any depth, in functions and classes too.
pub fn each_statement<'a>(block: &'a [Statement], visit: &mut dyn FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        statement.blocks().into_iter().for_each(|it| each_statement(it, visit));
    }
}

/// Visits each expression of `block` at any depth.
pub fn each_expr<'a>(block: &'a [Statement], visit: &mut dyn FnMut(&'a Expr)) {
    each_statement(block, &mut |it| it.exprs().into_iter().for_each(|it| it.walk(visit)));
}
