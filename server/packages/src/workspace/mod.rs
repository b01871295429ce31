//! Finds a monorepo's root and its packages.

mod candidates;
mod declared;
mod members;

pub use candidates::{SAMPLES, candidates, is_aside, is_project};
pub use declared::{is_root, may_be_root, npm_workspaces};
pub use members::{is_package, package, searched, split_specifier};

pub use crate::pnpm::{PNPM_FILE, parse_pnpm_packages, pnpm_file, pnpm_packages};
