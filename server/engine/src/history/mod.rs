//! Reads git's history with gix, which runs no program and changes nothing in the repository.

mod answers;
mod before;
mod companions;
mod definitions;
mod dependencies;
mod objects;
mod removal;
mod renames;
mod snapshot;
mod subjects;

pub use answers::Answers;
pub use before::Before;
pub use companions::{Evidence, Habits, is_new_of_its_kind};
pub use objects::head;
pub use snapshot::Snapshot;
