//! What a file defines, imports and uses. Each list is in the order of the text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Bytes of the file's text.
pub type Span = Range<usize>;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    pub definitions: Vec<Definition>,
    pub imports: Vec<Import>,
    pub uses: Vec<Use>,
    pub env_reads: Vec<EnvRead>,
    pub comments: Vec<Span>,
    /// Some of the code was not understood, so what is not listed is unknown rather than absent.
    pub is_partial: bool,
}

/// A function or a type at any depth, a member of a type, or a variable at the top level.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Definition {
    pub name: String,
    pub kind: Kind,
    /// The type that it belongs to, or else the definition around it.
    pub parent: Option<String>,
    pub name_span: Span,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Function,
    Method,
    /// A class, a struct, an enum, an interface, a trait or an alias.
    Type,
    Field,
    Variant,
    /// A constant too.
    Variable,
    Module,
    Macro,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    /// As it is written: `./tea`, `..shop.tea`, `net/http` or `crate::tea`.
    pub module: String,
    /// There are none if the module is only loaded, or is known by its own name.
    pub names: Vec<Imported>,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Imported {
    /// The name in the module. It is `*` for the whole module, and `default` for a default export.
    pub name: String,
    /// The name in this file, if it is another.
    pub alias: Option<String>,
    pub span: Span,
}

/// An identifier in the code, other than the name of a [`Definition`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Use {
    pub name: String,
    pub qualifier: Qualifier,
    /// It is called, constructed or invoked as a macro.
    pub is_call: bool,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Qualifier {
    None,
    /// The names before it, as in `shop.door` or `std::env`.
    Path(String),
    /// It is a member of something that has no name, as in `shop().open`.
    Expression,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct EnvRead {
    pub name: String,
    pub span: Span,
}

impl Outline {
    pub fn definitions_of<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Definition> {
        self.definitions.iter().filter(move |it| it.name == name)
    }

    pub fn is_in_comment(&self, offset: usize) -> bool {
        let next = self.comments.partition_point(|it| it.end <= offset);
        self.comments.get(next).is_some_and(|it| it.start <= offset)
    }

    pub fn uses_within(&self, span: &Span) -> &[Use] {
        let rest = &self.uses[self.uses.partition_point(|it| it.span.start < span.start)..];
        &rest[..rest.partition_point(|it| it.span.end <= span.end)]
    }
}
