//! The one way to the engine: questions in, values out, in this process or through the daemon.

mod calls;
mod host;
mod question;
mod remote;
mod workspace;

pub use host::Host;
pub use question::{Answerer, Question};
pub use workspace::{Sharing, Workspace};
