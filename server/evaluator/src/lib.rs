//! Runs a project's config, agents, tools and jobs in Bun, and reports what they export.
//!
//! A worker is a process that serves one batch and is then killed: a lasting one would remember
//! old modules. It knows nothing of the shell's environment, and never outlives the [`Pool`].
//! Its own code is the TypeScript in `worker/`.

mod batch;
mod bun;
mod launcher;
mod leftovers;
mod pool;
mod worker;

pub use bun::Bun;
pub use launcher::{NO_EVAL_ADVICE, SECRET_NAMES};
pub use pool::Pool;
