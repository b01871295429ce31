//! The language server. `backend` speaks the protocol and queues work, in order, for the one thread
//! of `session`, which owns the engines. In a trusted project both run in the daemon, and
//! `relay` passes the messages on. tower-lsp is used nowhere else.

mod backend;
mod documents;
mod editor;
mod features;
mod journal;
mod lifecycle;
mod messages;
mod positions;
mod project;
mod queue;
mod reach;
mod relay;
mod server;
mod session;
mod view;
mod wording;

pub use relay::{serve, serve_link};
