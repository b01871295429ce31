//! What git is doing in a work tree, and what it has done there. Nothing here changes the repository
//! or takes one of its locks.

mod program;
mod repository;
mod staged;
mod status;

pub use program::run;
pub use repository::{Activity, Repository, changed_at, upwards};
pub use staged::{Staged, link_as_text};
pub use status::{Change, Status};
