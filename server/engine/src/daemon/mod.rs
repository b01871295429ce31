//! How a client reaches its project's daemon, and how the daemon listens. What they say to each other
//! after the greeting is the business of `interface`.

mod client;
mod control;
mod link;
mod record;
mod server;
mod socket;
mod spawn;
mod surroundings;

pub use client::connect;
pub use control::{start, status, stop, stop_below, stop_own};
pub use link::{Client, Greeting, Link};
pub use server::{Server, serve};
pub(crate) use surroundings::folder_identity;
