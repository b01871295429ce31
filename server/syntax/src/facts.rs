//! What a module declares, imports and exports.
//!
//! Facts hold a [`SpanId`] in place of each position, and little of any function's body. So moving
//! code or editing a body usually leaves the [`Module`] equal, and whatever was computed from it
//! stays valid.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Dialect {
    /// `.ts`, `.mts` and `.cts`, where `<T>x` is a cast.
    TypeScript,
    /// `.tsx` and all JavaScript.
    Tsx,
}

/// How deeply expressions, types and scopes may nest before [`Module::too_deep`] is set. Each link
/// of a method chain counts twice. Code that recurses over facts can rely on this limit.
pub const MAX_DEPTH: usize = 200;

/// Stands for a range of the text, which [`crate::Parsed::span`] gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SpanId(pub u32);

impl From<SpanId> for u32 {
    fn from(id: SpanId) -> Self {
        id.0
    }
}

/// An index into [`crate::Flow::calls`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CallId(pub u32);

/// An index into [`crate::Flow::variables`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct VariableId(pub u32);

/// An index into [`crate::Flow::bodies`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BodyId(pub u32);

/// Which facts of a file are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Detail {
    /// The [`Module`], which is small, and is read for every file.
    Module,
    /// The [`crate::Flow`], which is larger, and is read only for the files that need it.
    Flow,
}

impl SpanId {
    pub(crate) fn new(index: usize, detail: Detail) -> Self {
        Self((index as u32) << 1 | u32::from(detail == Detail::Flow))
    }

    /// The reading whose table of spans holds this one.
    pub fn detail(self) -> Detail {
        if self.0 & 1 == 1 { Detail::Flow } else { Detail::Module }
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize >> 1
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Module {
    /// The doc comment that opens the file.
    pub doc: Option<Doc>,
    pub directive: Option<Directive>,
    pub imports: Vec<Import>,
    /// Each specifier that running the module can load: imports and re-exports that are not
    /// type-only, and `import()` and `require()` of a literal. No repeats.
    pub loads: Vec<String>,
    pub exports: Vec<Export>,
    /// What CommonJS exports: the value of `module.exports = …`, or `Unknown` if it takes more than
    /// that one statement.
    pub commonjs: Option<Expr>,
    /// The specifiers of `export * from` and `export type * from`.
    pub star_exports: Vec<StarExport>,
    /// Top-level values. `export default <expression>` is a binding named `default`. A function
    /// that nothing else here can name may be left out.
    pub bindings: Vec<Binding>,
    /// Top-level types. A merged interface appears once for each declaration, and a member of a
    /// namespace as `Outer.Inner`.
    pub types: Vec<TypeDeclaration>,
    pub elements: Vec<Element>,
    pub env_reads: Vec<EnvRead>,
    /// The first parse error that no repair explains. It may still be a gap in the grammar.
    pub error: Option<SpanId>,
    /// A parse error may have swallowed an export, so `exports` may be incomplete.
    pub hides_exports: bool,
    /// Something was nested past the limit, and is [`ExprKind::Unknown`] or [`TypeKind::Other`].
    pub too_deep: bool,
    /// The parser gave up at its limit of work, so nothing is known.
    pub too_slow: bool,
}

/// The `"use client"` or `"use server"` that opens a module or a function.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Directive {
    Client,
    Server,
}

/// A `/** */` comment.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Doc {
    /// The first paragraph, on one line.
    pub summary: Option<String>,
    /// The text of `@returns` or `@return`, on one line, without a leading `{Type}`.
    pub returns: Option<String>,
}

/// One local name that an import statement binds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    pub local: String,
    pub specifier: String,
    pub imported: Imported,
    pub type_only: bool,
    /// The imported name, or the local one for a default or namespace import.
    pub at: SpanId,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Imported {
    /// A default import has the name `default`.
    Name(String),
    Namespace,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Export {
    pub name: String,
    pub source: ExportSource,
    /// True for `export type`, interfaces, aliases and `declare`: nothing exists at run time.
    pub type_only: bool,
    /// The exported name, or the keyword `default`.
    pub at: SpanId,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExportSource {
    /// A binding, type or import of this module.
    Local(String),
    From {
        specifier: String,
        imported: Imported,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StarExport {
    pub specifier: String,
    pub type_only: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    pub name: String,
    pub doc: Option<Doc>,
    pub annotation: Option<Type>,
    /// `const { a: b } = x` gives `b` the value `x.a`. An enum is an object.
    pub value: Expr,
    /// The module assigns to it or to a member, or calls `push` or the like on it, so `value` is
    /// only how it starts.
    pub mutated: bool,
    pub at: SpanId,
}

/// An expression, without parentheses, `as`, `satisfies`, `!` and `await`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expr {
    pub kind: ExprKind,
    pub at: SpanId,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExprKind {
    /// A string or a template without substitutions, with its escapes decoded.
    Str(String),
    /// A template with substitutions, or a chain of `+`.
    Concat(Vec<Expr>),
    Number,
    BigInt,
    Bool(bool),
    /// `null` or `undefined`.
    Nothing,
    /// A top-level or global name. In a [`Module`], a local `const` or function is replaced by
    /// its value, and any other local or parameter is `Unknown`.
    Name(String),
    Member(Box<Expr>, String),
    Array(Vec<ArrayItem>),
    Object(Vec<Property>),
    Call(Box<Call>),
    New(Box<Call>),
    Function(Box<Function>),
    /// A class, with what it extends, as in `Component<Props>`.
    Class(Option<Box<Type>>),
    /// A parameter or a local variable. This and the next four occur only in a [`crate::Flow`].
    Local(VariableId),
    /// The result of a call or of `new`.
    Result(CallId),
    This,
    Operation(Operator, Vec<Expr>),
    /// `object[key]`, where the key is no string literal.
    Index(Box<Expr>, Box<Expr>),
    /// The expression holds a parse error.
    Broken,
    Unknown,
}

/// The operators that test values or choose between them. Operands are in the order of the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Not,
    And,
    Or,
    /// `a ?? b`.
    Coalesce,
    /// `==` or `===`.
    Equal,
    /// `!=` or `!==`.
    Unequal,
    /// `test ? a : b`.
    Choice,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArrayItem {
    pub value: Expr,
    pub spread: bool,
    /// The comment on the item's line, or else the one right above it, joined into one line.
    pub comment: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Property {
    pub key: Key,
    /// A shorthand is a `Name`, a method a `Function`, and a getter `Unknown`.
    pub value: Expr,
    pub doc: Option<Doc>,
    /// The comment beside or above the property. It is kept only if the key is in capitals, as an
    /// env var's name is.
    pub comment: Option<String>,
    /// The key.
    pub at: SpanId,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Key {
    Name(String),
    Spread,
    /// A computed key, or a parse error among the properties.
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub callee: Expr,
    pub type_arguments: Vec<Type>,
    /// A spread argument is an array: `f(...x)` has the one argument `[...x]`.
    pub arguments: Vec<Expr>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    /// Its own name, or that of the local `const` that it was inlined from.
    pub name: Option<String>,
    /// The doc comment right before it, or before the local declaration that it was inlined from.
    pub doc: Option<Doc>,
    pub directive: Option<Directive>,
    pub type_parameters: Vec<String>,
    /// A `this` parameter is left out.
    pub parameters: Vec<Parameter>,
    /// The written return type, on one line.
    pub returns: Option<String>,
    /// In a [`Module`], the value of a function that has a single, unconditional `return`. It is
    /// kept if it is an object, a top-level name, or a chain of calls that starts at such a name
    /// or at an array.
    pub result: Option<Expr>,
    /// In a [`crate::Flow`], what the function does.
    pub body: Option<BodyId>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    pub annotation: Option<Type>,
    /// For an object pattern: each key, and whether it has a default. `None` for any other
    /// pattern, or one with a rest element.
    pub keys: Option<Vec<(String, bool)>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TypeDeclaration {
    pub name: String,
    /// Each type parameter, with its default.
    pub parameters: Vec<(String, Option<Type>)>,
    /// An interface that extends others is an intersection: its bases, then its own members.
    pub value: Type,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Type {
    /// The type as written, on one line and without comments. A `;` is put between members that
    /// only a line break separated.
    pub text: String,
    pub kind: TypeKind,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum TypeKind {
    /// `open` means that it has an index signature or is a mapped type.
    Object {
        members: Vec<Member>,
        open: bool,
    },
    /// `a.B<C>`, or `import("specifier").B<C>`.
    Reference {
        specifier: Option<String>,
        path: Vec<String>,
        arguments: Vec<Type>,
    },
    /// Flattened: `A & B & C` has three parts.
    Intersection(Vec<Type>),
    /// Flattened: `A | B | C` has three parts.
    Union(Vec<Type>),
    /// An array or tuple, with the types of its elements.
    List(Vec<Type>),
    StringLiteral(String),
    /// `string`, `bigint`, `undefined` and the like; `text` says which.
    Keyword,
    Function,
    /// The type holds a parse error.
    Broken,
    Other,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    /// A method `f(a: A): B` has the type `(a: A) => B`; a member without a type has `any`.
    pub value: Type,
    pub optional: bool,
    /// The name.
    pub at: SpanId,
}

/// A JSX tag that names a top-level binding or import. Tags with neither `name` nor `props`
/// appear once for each owner.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Element {
    /// `<a.B>` is `["a", "B"]`.
    pub tag: Vec<String>,
    /// The top-level binding whose declaration holds the tag.
    pub owner: Option<String>,
    /// The `name` attribute; `Unknown` if a later spread may replace it.
    pub name: Option<Expr>,
    /// The `props` attribute.
    pub props: Option<Expr>,
}

/// A read of an env var, by member, literal index or destructuring. An assignment is no read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct EnvRead {
    pub name: String,
    pub source: EnvSource,
    /// The code copes with an unset variable: the read is followed by `??` or `||` and a value,
    /// has a default, or is only compared or tested.
    pub has_fallback: bool,
    /// The name alone, without quotes.
    pub at: SpanId,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum EnvSource {
    /// `process.env` or `Bun.env`, also through `const env = process.env` or an import of `env`
    /// from `bun`, `process` or `node:process`.
    Process,
    ImportMeta,
    /// `ctx.env`, where `ctx` is a parameter; also `env` destructured from a parameter. Whether
    /// that parameter holds env vars depends on the framework that calls the function.
    Parameter {
        position: u32,
        /// The last name in the parameter's annotation: `Context` for `web.Context<Tea>`. It is
        /// empty if the annotation is no name, and `None` if there is no annotation.
        type_name: Option<String>,
    },
    /// A member of an import or a top-level constant that is called `env`, by its local name.
    /// Whether that holds env vars is for its reader to find out.
    Named(String),
}
