//! Python's servers whose routes hang on routers. Each framework is a [`Dialect`].
//!
//! `start` runs the program in the machine, `tracer` hands each logged call to the dialect, which
//! builds `routers`, and `flatten` turns those into the table that every server has.

mod app;
mod dialect;
mod endpoints;
mod flatten;
mod routers;
mod start;
mod tracer;
mod uses;

pub(crate) use app::PythonServer;
pub(crate) use dialect::{Dialect, Step, has_set_up};
pub(crate) use endpoints::Endpoint;
pub(crate) use routers::{Child, Entry, Guard, Kind, Route, Routers, Trust};
pub(crate) use uses::use_of;
