//! A path as someone gives it.

use std::path::{Path, PathBuf};

use agentsmap_protocol::normalize;

/// An absolute path behind any links, although its end may not exist.
pub fn real(path: &Path) -> PathBuf {
    let real = path.ancestors().find_map(|known| {
        let (real, rest) = (dunce::canonicalize(known).ok()?, path.strip_prefix(known).ok()?);
        Some(real.join(rest))
    });
    normalize(real.as_deref().unwrap_or(path))
}
