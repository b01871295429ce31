//! What the machine can know of a value.

use std::rc::Rc;

use agentsmap_db::File;
use agentsmap_syntax::{Expr, Function};

#[derive(Debug, Clone)]
pub enum Value<'db> {
    Unknown,
    /// `undefined` or `null`.
    Nothing,
    Bool(bool),
    Text(Text),
    /// An env var, by its name.
    Env(Rc<str>),
    /// A global such as `process.env`, by its path.
    Global(Rc<str>),
    List(ListId),
    Object(ObjectId),
    Function(&'db Function, FrameId),
    /// A class, by its place in the flow of the frame's file.
    Class(usize, FrameId),
    /// A method of a class, with its `this`.
    Bound(Rc<(Value<'db>, Value<'db>)>),
    Module(File),
    Foreign(ForeignId),
    /// One of these, by a condition that is not known.
    Either(Rc<[Value<'db>]>),
    /// An expression that has not been looked at yet.
    Lazy(Lazy<'db>),
}

#[derive(Debug, Clone, Copy)]
pub struct Lazy<'db> {
    pub expr: &'db Expr,
    pub frame: FrameId,
}

/// A string, of which parts may be unknown.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Text {
    /// [`Self::GAP`] stands for each unknown part.
    pub text: String,
    /// The env vars that were taken to be unset, so that their defaults apply.
    pub defaults: Vec<String>,
}

/// Something from an installed package.
#[derive(Debug, Clone)]
pub struct Foreign<'db> {
    /// The specifier that it was first imported from.
    pub package: Rc<str>,
    pub link: Link<'db>,
    pub is_logged: bool,
}

#[derive(Debug, Clone)]
pub enum Link<'db> {
    /// The whole module, or a value that the machine's caller made.
    Start,
    Member(ForeignId, Rc<str>),
    /// A call or a `new`.
    Call(ForeignId, Rc<Site<'db>>),
}

#[derive(Debug)]
pub struct Site<'db> {
    pub arguments: Vec<Argument<'db>>,
    pub call: Lazy<'db>,
    /// The conditions under which the call is made.
    pub conditions: Vec<Condition>,
}

#[derive(Debug, Clone)]
pub struct Argument<'db> {
    /// For a logged call, this is the value at the time of the call.
    pub value: Value<'db>,
    /// Where it is written, unless the machine made it.
    pub source: Option<Lazy<'db>>,
}

/// A branch that may or may not be taken, in one run of a function.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Condition(pub(super) FrameId, pub(super) u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FrameId(pub(super) usize);
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ListId(pub(super) usize);
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ObjectId(pub(super) usize);
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ForeignId(pub(super) usize);

impl Text {
    pub const GAP: char = '\0';

    pub fn of(text: &str) -> Self {
        Self { text: text.to_owned(), defaults: Vec::new() }
    }

    pub fn unknown() -> Self {
        Self { text: Self::GAP.to_string(), defaults: Vec::new() }
    }

    pub fn known(&self) -> Option<&str> {
        (!self.text.contains(Self::GAP)).then_some(&self.text)
    }

    /// Other text that rests on the same defaults.
    pub fn with(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), defaults: self.defaults.clone() }
    }

    pub fn push(&mut self, other: &Self) {
        self.text += &other.text;
        self.defaults.extend_from_slice(&other.defaults);
    }
}

impl<'db> Value<'db> {
    /// `None` if it is not known whether the value is truthy.
    pub(super) fn truth(&self) -> Option<bool> {
        match self {
            Self::Nothing => Some(false),
            Self::Bool(flag) => Some(*flag),
            Self::Text(text) => {
                text.known().filter(|_| text.defaults.is_empty()).map(|it| !it.is_empty())
            }
            Self::List(_)
            | Self::Object(_)
            | Self::Function(..)
            | Self::Class(..)
            | Self::Bound(_)
            | Self::Module(_) => Some(true),
            _ => None,
        }
    }

    pub(super) fn either(options: Vec<Self>) -> Self {
        const MAX_OPTIONS: usize = 16;
        let options: Vec<Self> = options.iter().flat_map(|it| it.options().to_vec()).collect();
        match &options[..] {
            [] => Self::Nothing,
            [only] => only.clone(),
            _ if options.len() > MAX_OPTIONS => Self::Unknown,
            _ => Self::Either(options.into()),
        }
    }

    /// Each thing that it may be.
    pub fn options(&self) -> &[Self] {
        match self {
            Self::Either(options) => options,
            other => std::slice::from_ref(other),
        }
    }
}

impl<'db> From<Value<'db>> for Argument<'db> {
    fn from(value: Value<'db>) -> Self {
        let source = if let Value::Lazy(lazy) = value { Some(lazy) } else { None };
        Self { value, source }
    }
}

/// A value that is no object, and that code may still give properties.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Function(*const Function, FrameId),
    Foreign(ForeignId),
}

impl Holder {
    pub fn of(value: &Value<'_>) -> Option<Self> {
        match value {
            Value::Function(function, frame) => Some(Self::Function(*function, *frame)),
            Value::Foreign(id) => Some(Self::Foreign(*id)),
            _ => None,
        }
    }
}
