//! What the machine computes with.

use std::rc::Rc;

use agentsmap_db::File;
use rustc_hash::FxHashMap;

use crate::syntax::{self, At, Expr};

/// An object of one machine. Two values are equal if they are the same object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub(super) u32);

impl Value {
    pub const UNKNOWN: Self = Self(0);
    pub const NONE: Self = Self(1);
    pub const FALSE: Self = Self(2);
    pub const TRUE: Self = Self(3);
}

#[derive(Debug, Clone)]
pub enum Object<'db> {
    Unknown,
    None,
    Bool(bool),
    Int(i64),
    Str(Rc<Text>),
    /// A list, a tuple or a set.
    List(Rc<Items>),
    Dict(Rc<Items>),
    /// The value, unless the env var of this name is set.
    Default(Rc<str>, Value),
    /// One of two, by a condition that is not known.
    Either(Value, Value),
    Module(File),
    Function(Rc<Function<'db>>),
    /// A function, and its `self`.
    Bound(Value, Value),
    Decorated(Rc<Decorated<'db>>),
    Class(Rc<Class<'db>>),
    /// An instance of this class of the project.
    Instance(Value),
    /// What `super()` gives in a class, for an object.
    Super(Value, Value),
    /// Something of an installed package or of the language, by its dotted path, as `builtins.len`.
    Installed(Rc<str>),
    /// An attribute whose value the project's code does not give.
    Attribute(Value, Rc<str>),
    /// `object[index]` of such a value, as `Annotated[A, b]`.
    Item(Value, Value),
    /// The result of a call that was not followed.
    Result(Rc<Call<'db>>),
}

/// A string that may have unknown parts.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Text {
    pub text: String,
    /// The env vars whose defaults it rests on.
    pub defaults: Vec<String>,
}

impl Text {
    /// It stands for each unknown part.
    pub const GAP: char = '\0';

    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), defaults: Vec::new() }
    }

    pub fn gap() -> Self {
        Self::plain(Self::GAP)
    }

    pub fn is_whole(&self) -> bool {
        !self.text.contains(Self::GAP)
    }

    pub fn with(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), defaults: self.defaults.clone() }
    }

    pub fn push(&mut self, other: &Self) {
        self.text.push_str(&other.text);
        self.defaults.extend_from_slice(&other.defaults);
        self.defaults.sort();
        self.defaults.dedup();
    }
}

/// What a list or a dict holds.
#[derive(Debug, Clone, Default)]
pub struct Items {
    pub all: Vec<Item>,
    /// It may hold more.
    pub is_open: bool,
    pub(super) branch: Branch,
}

#[derive(Debug, Clone, Copy)]
pub struct Item {
    /// It is `None` in a list.
    pub key: Value,
    pub value: Value,
    /// It may be missing.
    pub is_conditional: bool,
}

impl Item {
    pub(super) fn of(value: Value) -> Self {
        Self { key: Value::NONE, value, is_conditional: false }
    }
}

/// A stretch of the program that runs under the same unknown conditions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Branch(pub(super) u32);

impl Branch {
    pub const ALWAYS: Self = Self(0);

    pub fn is_conditional(self) -> bool {
        self != Self::ALWAYS
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Scope(pub(super) u32);

#[derive(Debug)]
pub struct Function<'db> {
    pub file: File,
    pub syntax: &'db syntax::Function,
    /// Where its defaults and annotations are evaluated: the names as they were at its `def`.
    pub signature: Scope,
    /// Where its body finds the names that are not its own.
    pub closure: Scope,
}

#[derive(Debug)]
pub struct Class<'db> {
    pub file: File,
    pub syntax: &'db syntax::Class,
    pub bases: Vec<Value>,
    /// The classes after it in the order of lookup. Those of installed packages are opaque.
    pub ancestors: Vec<Value>,
    /// The scope of its body.
    pub scope: Scope,
}

/// A function or a class under one decorator.
#[derive(Debug)]
pub struct Decorated<'db> {
    pub file: File,
    pub written: &'db Expr,
    pub decorator: Value,
    pub inner: Value,
    /// What the decorator returned. It is `inner` if the decorator only marks or registers that.
    pub result: Value,
}

/// A call of something whose code is not in the project. Making an instance of a class with such a
/// base calls that instance's attribute `__init__`.
#[derive(Debug)]
pub struct Call<'db> {
    pub callee: Value,
    pub arguments: Arguments<'db>,
    pub result: Value,
    pub file: File,
    pub at: At,
    pub branch: Branch,
}

#[derive(Debug, Clone, Default)]
pub struct Arguments<'db> {
    pub all: Vec<Argument<'db>>,
    /// A `*` or a `**` may add more.
    pub is_open: bool,
}

#[derive(Debug, Clone)]
pub struct Argument<'db> {
    pub name: Option<Rc<str>>,
    pub value: Value,
    pub written: Option<&'db Expr>,
}

impl<'db> Arguments<'db> {
    pub fn of(values: &[Value]) -> Self {
        let all = values.iter().map(|&value| Argument { name: None, value, written: None });
        Self { all: all.collect(), is_open: false }
    }

    pub fn positional(&self) -> impl Iterator<Item = &Argument<'db>> {
        self.all.iter().filter(|it| it.name.is_none())
    }

    /// The argument for the parameter at this position and of this name.
    pub fn find(&self, position: usize, name: &str) -> Option<&Argument<'db>> {
        let named = || self.all.iter().rfind(|it| it.name.as_deref() == Some(name));
        self.positional().nth(position).or_else(named)
    }

    /// Its value. It is unknown if a `*` or a `**` may give it.
    pub fn get(&self, position: usize, name: &str) -> Option<Value> {
        self.find(position, name).map(|it| it.value).or(self.is_open.then_some(Value::UNKNOWN))
    }

    pub fn named(&self, name: &str) -> Option<Value> {
        self.get(usize::MAX, name)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Slot<'db> {
    Value(Value),
    /// An import in this file, whose module is not run until the name is used.
    Import(File, &'db syntax::Import),
}

pub(super) type Names<'db> = FxHashMap<Rc<str>, Slot<'db>>;

pub(super) struct Frame<'db> {
    pub file: File,
    pub parent: Option<Scope>,
    pub names: Names<'db>,
    /// The names that `global` and `nonlocal` leave to an outer scope.
    pub outer: Vec<&'db str>,
    /// The installed modules that it takes every name of.
    pub stars: Vec<&'db str>,
    /// The class whose body this is.
    pub class: Option<Value>,
    /// The first argument of the call that this is.
    pub receiver: Option<Value>,
}

pub(super) fn of_truth(truth: Option<bool>) -> Value {
    truth.map_or(Value::UNKNOWN, |it| if it { Value::TRUE } else { Value::FALSE })
}
