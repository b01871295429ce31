//! Servers whose routes are in code. One tracer serves them all, and each framework is a [`Description`].
//!
//! `program` finds where the program starts, the machine of the `code` crate logs its calls on the
//! framework, `reader` turns that log into `routers`, and `flatten` turns those into a `table` of routes.

mod app;
mod autoload;
mod description;
mod findings;
mod flatten;
mod layers;
mod matching;
mod paths;
mod presentation;
mod program;
mod reader;
mod routers;
mod scope;
mod table;
mod tracer;
mod unread;

pub(crate) use app::Server;
pub(crate) use description::{Arguments, Coverage, Description, Maker, Order, Stacks, Verb};
pub(crate) use paths::{append, concatenate, concatenated, join, merge, urls};
pub(crate) use program::{entries, is_program, start_scripts};
pub(crate) use routers::Router;
pub(crate) use table::{Declared, Runs, Table, remarks};
pub(crate) use tracer::trace;
pub use unread::unread_framework;
