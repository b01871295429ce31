//! The language server. `backend` speaks the protocol and queues work, in order, for the one thread
//! of `session`, which has a workspace for each project. tower-lsp-server is used nowhere else.

mod backend;
mod documents;
mod editor;
mod features;
mod lifecycle;
mod positions;
mod project;
mod queue;
mod server;
mod session;
mod survey;
mod uris;
mod view;
mod wording;

pub use features::QUESTIONS;
pub use server::serve;
