//! Reads the machine's log into routers.

mod arguments;
mod calls;
mod mounts;
mod routes;
mod state;

pub(super) use state::Reader;
