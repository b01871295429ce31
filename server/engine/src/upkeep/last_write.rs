//! Remembers the block that agentsmap last wrote to each file, so that any process can tell it from
//! one that the user or git put there.

use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use agentsmap_text::statements::statements;
use xxhash_rust::xxh3::xxh3_64;

use crate::engine::Planned;
use crate::workspace::user;

/// `text` is the whole file as it was written. Without a record, a later write is only more careful.
pub(super) fn record(block: &Planned, text: &[u8]) {
    if let Some((path, digest)) = path(block).zip(digest(block, text)) {
        path.parent().map(fs::create_dir_all);
        fs::write(path, digest).ok();
    }
}

/// When we wrote the block that the file now has. `None` if it is not the one that we wrote last.
pub(super) fn time(block: &Planned) -> Option<SystemTime> {
    let (path, digest) = (path(block)?, digest(block, block.seen.as_deref()?.as_bytes())?);
    (fs::read(&path).ok()? == digest).then(|| path.metadata().ok()?.modified().ok())?
}

/// It leaves the layout out, since a block that a formatter has been over is still ours.
fn digest(block: &Planned, text: &[u8]) -> Option<[u8; 8]> {
    let body = String::from_utf8_lossy(block.body_in(text)?);
    let contents: Vec<String> = statements(&body).into_iter().map(|it| it.content).collect();
    Some(xxh3_64(contents.join("\n").as_bytes()).to_be_bytes())
}

fn path(block: &Planned) -> Option<PathBuf> {
    Some(user::state_folder().ok()?.join("last-writes").join(user::key(&block.path)))
}
