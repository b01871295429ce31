//! Before a block is replaced, the file is copied, unless each statement that goes is one that we
//! wrote or that git has staged.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use agentsmap_analysis::typed;
use agentsmap_text::statements::{Statement, statements};
use agentsmap_text::{Markers, block};
use xxhash_rust::xxh3::xxh3_64;

use super::record::Record;
use super::swap::Failure;
use crate::git::{self, Repository, Staged};
use crate::workspace::user;

/// A copy of a file whose block is about to lose text.
pub(super) struct Rescue {
    pub copy: PathBuf,
    pub origin: Origin,
}

/// Where the text that goes came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// It has no form that a block has.
    Typed,
    /// It looks generated, but differs from the blocks that we know this file to have had.
    Changed,
    /// A generator most likely wrote it, but nothing proves that.
    Unproven,
}

pub(super) fn rescue(
    path: &Path,
    markers: Markers,
    (old, new): (&[u8], &[u8]),
    record: &Record,
) -> Result<Option<Rescue>, Failure> {
    let (written, wanted) = (body(old, markers), body(new, markers));
    let (coming, mut lost) = (Record::of(&wanted), statements(&written));
    lost.retain(|it| !coming.has(it) && !record.has(it));
    if lost.is_empty() {
        return Ok(None);
    }
    let is_foreign = typed::is_foreign(&written, markers);
    let is_typed = !is_foreign && typed::typed(&written, &wanted).iter().any(|it| !record.has(it));
    let staged = Staged::of(path);
    let staged = staged.iter().flat_map(Staged::texts).map(|it| body(&it, markers));
    let staged = Record::of(&staged.collect::<Vec<_>>().join("\n\n"));
    let is_staged = |it: &Statement| staged.has(it);
    let origin = match () {
        // The next commit drops the staged copy, so the user must hear of this one.
        () if is_typed => Origin::Typed,
        () if lost.iter().all(is_staged) => return Ok(None),
        () if is_foreign || record.is_empty() && staged.is_empty() => Origin::Unproven,
        () => Origin::Changed,
    };
    Ok(Some(Rescue { copy: keep(path, old)?, origin }))
}

fn body(text: &[u8], markers: Markers) -> String {
    let block = block::find(text, markers).ok().flatten();
    block.map(|it| String::from_utf8_lossy(&text[it.body]).into_owned()).unwrap_or_default()
}

/// A copy is named by its text, so a write that starts again makes no second one.
fn keep(path: &Path, text: &[u8]) -> Result<PathBuf, Failure> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = format!("{:016x}-{name}", xxh3_64(text));
    let top = path.parent().and_then(|it| git::upwards(it).pop());
    // An agent's sandbox may close the first two.
    let places = [
        user::state_folder().ok().map(|it| it.join("kept")),
        top.and_then(Repository::at).map(|it| it.folder.join("agentsmap").join("kept")),
        Some(env::temp_dir()),
    ];
    let save = |folder: PathBuf| -> io::Result<PathBuf> {
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(text)?;
        file.as_file().sync_all()?;
        file.persist(folder.join(&name))?;
        Ok(folder.join(&name))
    };
    places.into_iter().flatten().find_map(|it| save(it).ok()).ok_or_else(|| {
        let cause = "its block may hold your text, and no copy of it could be saved. Make room on \
                     the disk, or move your text out and empty the block";
        Failure::Refused(cause.to_owned())
    })
}
