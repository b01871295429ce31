//! JavaScript's packages: what a package.json says, and which packages a workspace has. It reads no
//! source code.

#![deny(clippy::disallowed_methods)]

mod package;
mod pnpm;
pub mod workspace;

use agentsmap_db::project::Ecosystem;
pub use package::*;

pub const ECOSYSTEM: Ecosystem =
    Ecosystem { installed_folder: "node_modules", may_be_workspace_root: workspace::may_be_root };
