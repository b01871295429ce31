//! The wire types: what commands print, what settings hold, and what workers are asked.

mod context;
mod diagnostic;
pub mod evaluation;
mod inventory;
mod item;
pub mod lsp;
mod output;
mod path;
mod settings;
mod setup;

pub use context::*;
pub use diagnostic::*;
pub use inventory::*;
pub use item::*;
pub use output::*;
pub use path::*;
pub use settings::*;
pub use setup::*;
