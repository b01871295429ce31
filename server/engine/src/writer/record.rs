//! The statements that we have put into one file's block, as hashes in the user's state folder.
//! Losing a record only makes the next write keep a copy.

use std::fs;
use std::path::{Path, PathBuf};

use agentsmap_text::statements::{Statement, statements};
use anyhow::Result;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::workspace::user;

/// A record starts afresh when it has this many statements beyond those of the present block.
const MAX_EARLIER: usize = 8192;

#[derive(Default)]
pub(super) struct Record(FxHashSet<u64>);

impl Record {
    pub fn of(body: &str) -> Self {
        Self(statements(body).iter().map(hash).collect())
    }

    pub fn load(target: &Path) -> Self {
        let bytes = place(target).ok().and_then(|it| fs::read(it).ok()).unwrap_or_default();
        Self(bytes.as_chunks().0.iter().map(|it| u64::from_le_bytes(*it)).collect())
    }

    pub fn has(&self, statement: &Statement) -> bool {
        self.0.contains(&hash(statement))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Earlier statements stay, since an undo or a stash can bring an earlier block back.
    pub fn add(self, target: &Path, body: &str) -> Result<()> {
        let Self(mut all) = Self::of(body);
        if all.is_subset(&self.0) {
            return Ok(());
        }
        if self.0.len() <= all.len() + MAX_EARLIER {
            all.extend(self.0);
        }
        let place = place(target)?;
        fs::create_dir_all(place.parent().unwrap_or(&place))?;
        Ok(fs::write(place, all.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>())?)
    }
}

fn hash(statement: &Statement) -> u64 {
    xxh3_64(statement.content.as_bytes())
}

fn place(target: &Path) -> Result<PathBuf> {
    Ok(user::state_folder()?.join("written").join(user::key(target)))
}
