//! From routers to routes with their full URLs.

mod routes;
mod stacks;
mod state;
mod walk;

pub(super) use state::Flattener;
