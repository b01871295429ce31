//! What source files say across imports: names, types and values. It knows no framework.

#![deny(clippy::disallowed_methods)]

mod barrels;
pub mod calls;
pub mod chain;
mod db;
pub mod definition;
pub mod env;
mod graph;
pub mod handlers;
pub mod lookup;
pub mod machine;
pub mod props;
pub mod rendering;
pub mod resolve;
mod source;
pub mod tsconfig;
pub mod usage;
mod values;

pub use barrels::stars_for;
pub use db::{AutoImport, Db};
pub use graph::{imports, is_source, may_hold_sources, sources_below, with_imports};
pub use source::{
    dialect, flow, head, is_too_slow, line_comment, loads, may_read_env, module, obstacle, range,
    reexported, scanned, span,
};
pub use values::{Entries, Entry, Item};
