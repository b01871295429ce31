//! Where the project is, and its packages and paths.

mod bounds;
mod folders;
mod input;
mod package;
mod paths;

pub use bounds::*;
pub use folders::*;
pub use input::*;
pub use package::*;
pub use paths::*;
