//! What git is doing in a work tree, and what it has done there. Nothing here changes the repository
//! or takes one of its locks.

mod repository;
mod status;

pub use repository::{Activity, Repository, changed_at, upwards};
pub use status::{Change, Status};
