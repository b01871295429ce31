//! Finds a monorepo's root and its packages.

mod declared;
mod members;

pub use declared::{is_root, may_be_root, npm_workspaces};
pub use members::*;

pub use crate::pnpm::{PNPM_FILE, parse_pnpm_packages, pnpm_file, pnpm_packages};
