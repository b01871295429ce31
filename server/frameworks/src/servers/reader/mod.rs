//! Reads the machine's log into routers.

mod arguments;
mod calls;
mod hooks;
mod makers;
mod mounts;
mod options;
mod plugins;
mod routes;
mod stacks;
mod state;

pub(super) use state::Reader;
