//! Keeps a folder of disposable files small.

use std::fs;
use std::path::Path;
use std::time::Duration;

const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const MAX_BYTES: u64 = 256 << 20;

/// Deletes the files that have gone unused for a month, then the oldest until the rest fit.
pub fn prune(folder: &Path) {
    let describe = |entry: fs::DirEntry| {
        let metadata = entry.metadata().ok()?;
        Some((
            metadata.modified().ok()?.elapsed().unwrap_or_default(),
            metadata.len(),
            entry.path(),
        ))
    };
    let mut files: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect();
    files.sort();
    let mut total = 0;
    for (age, size, path) in files {
        total += size;
        if age > MAX_AGE || total > MAX_BYTES {
            fs::remove_file(path).ok();
        }
    }
}
