//! Writes a file that has hard links, which a swap would part from it.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use super::system;

/// Returns false, with the file untouched, if it is in use or no longer holds `old`.
pub(super) fn overwrite(path: &Path, old: &[u8], new: &[u8]) -> io::Result<bool> {
    let mut file = File::options().read(true).write(true).open(path)?;
    if !system::has_no_user(&file) {
        return Ok(false);
    }
    let mut now = Vec::new();
    file.read_to_end(&mut now)?;
    if now != old || !system::is_same_file(&file, path) {
        return Ok(false);
    }
    // The file grows first, so that a full disk stops the write before any old byte has changed.
    let (start, growth) = new.split_at(old.len().min(new.len()));
    if let Err(error) = file.write_all(growth).and_then(|()| file.sync_all()) {
        file.set_len(old.len() as u64)?;
        return Err(error);
    }
    file.rewind()?;
    file.write_all(start)?;
    file.set_len(new.len() as u64)?;
    file.sync_all()?;
    Ok(true)
}
