//! Where the project is, and its paths.

mod bounds;
mod folders;
mod input;
mod paths;

pub use bounds::*;
pub use folders::*;
pub use input::*;
pub use paths::*;
