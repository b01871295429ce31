//! Works out what a program's set-up code does, without running any of it.
//!
//! It walks flows as an interpreter would, but knows only strings, lists, objects and the project's own
//! functions and classes. Whatever comes from a package is a [`Foreign`] value that remembers how it was
//! made, and the calls on those from chosen packages are logged, in order, for a caller to make sense of.
//!
//! Values are lazy. A call is followed only if it may touch a logged value, or if someone needs its
//! result, so most of a program is never read.

mod builtins;
mod calls;
mod expressions;
mod functions;
mod locations;
mod modules;
mod relevance;
mod state;
mod statements;
mod uses;
mod value;
mod variables;

pub use relevance::relevant_files;
pub use state::Machine;
pub use value::{Argument, Condition, Foreign, ForeignId, FrameId, Lazy, Link, Site, Text, Value};
