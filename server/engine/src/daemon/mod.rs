//! How a front reaches its project's daemon, and how the daemon listens. What they say to each other
//! after the greeting is the fronts' own business.

mod client;
mod link;
mod record;
mod server;
mod socket;
mod spawn;

pub use client::{Start, Unanswered, ask, connect, is_allowed, start, status, stop};
pub use link::{Hello, Link, Request};
pub use server::{Server, serve};
