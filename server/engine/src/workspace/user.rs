//! The user's own folders: XDG's on Unix, and AppData on Windows.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use xxhash_rust::xxh3::xxh3_128;

const NAME: &str = "agentsmap";

/// The folder for what must last: trust and logs.
pub fn state_folder() -> Result<PathBuf> {
    let base = base()?;
    Ok(base.state_dir().unwrap_or_else(|| base.data_dir()).join(NAME))
}

/// The folder for the user's own settings.
pub fn config_folder() -> Result<PathBuf> {
    Ok(base()?.config_dir().join(NAME))
}

/// The folder for what may be deleted at any time.
pub fn cache_folder() -> Result<PathBuf> {
    Ok(base()?.cache_dir().join(NAME))
}

/// A file name that stands for `path`.
pub fn key(path: &Path) -> String {
    format!("{:032x}", xxh3_128(path.as_os_str().as_encoded_bytes()))
}

fn base() -> Result<impl BaseStrategy> {
    etcetera::choose_base_strategy().context("cannot find your home folder. Set HOME")
}
