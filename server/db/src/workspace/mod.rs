//! Finds a monorepo's root and its packages.

mod declared;
mod members;

pub use declared::{is_root, may_be_root, pnpm_file};
pub use members::*;
