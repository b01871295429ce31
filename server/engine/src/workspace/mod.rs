//! The disk as the analysis sees it, and what we keep in the user's own folders.

mod checkout;
mod disk;
pub mod log;
mod stamp;
pub mod trust;
pub mod unsaved;
pub mod user;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentsmap_analysis::{Database, Mode};
use anyhow::{Context, Result};

pub use disk::{Disk, Summaries};

/// The real path of the project that `start` is in.
pub fn find_root(start: &Path) -> Result<PathBuf> {
    Ok(agentsmap_analysis::find_root(&real_folder(start)?, Arc::new(Disk)))
}

/// The real path of `start`, or of its folder if it is a file.
pub fn real_folder(start: &Path) -> Result<PathBuf> {
    let real = dunce::canonicalize(start)
        .with_context(|| format!("cannot open the folder {}", start.display()))?;
    Ok(real.parent().filter(|_| real.is_file()).unwrap_or(&real).to_path_buf())
}

/// The top of the git repository or of the monorepo that holds the project.
pub fn outermost(root: &Path) -> PathBuf {
    Database::new(root, Mode::Static, Arc::new(Disk)).outermost().to_path_buf()
}

pub fn is_app(root: &Path) -> bool {
    Database::new(root, Mode::Static, Arc::new(Disk)).has_apps()
}

fn has_app(root: &Path, app: &Path) -> bool {
    Database::new(root, Mode::Static, Arc::new(Disk)).app_folders().contains(&app)
}

fn has_modules(root: &Path) -> bool {
    Database::new(root, Mode::Static, Arc::new(Disk)).has_modules()
}
