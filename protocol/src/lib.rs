//! The wire types: what commands print, what settings hold, and what workers are asked.

mod code;
mod context;
mod diagnostic;
pub mod evaluation;
mod inventory;
pub mod lsp;
mod method;
mod output;
mod path;
mod rules;
mod sections;
mod settings;
mod setup;
mod url;

pub use code::*;
pub use context::*;
pub use diagnostic::*;
pub use inventory::*;
pub use method::*;
pub use output::*;
pub use path::*;
pub use rules::*;
pub use sections::*;
pub use settings::*;
pub use setup::*;
pub use url::*;
