//! What git's index holds for one file.

use std::fs;
use std::path::{Path, PathBuf};

use gix::index::entry::Mode;

use super::repository::upwards;

/// No system has a longer target of a link.
const MAX_LINK_BYTES: u64 = 4096;

/// The staged versions of one file. A merge conflict has several.
pub struct Staged {
    repository: gix::Repository,
    versions: Vec<(Mode, gix::ObjectId)>,
}

impl Staged {
    /// `None` outside a repository, or if its index cannot be read.
    pub fn of(path: &Path) -> Option<Self> {
        let top = *upwards(path.parent()?).last()?;
        let repository = gix::open_opts(top, gix::open::Options::isolated()).ok()?;
        let name = path.strip_prefix(top).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
        // Every write asks, so the checksum of a large index is skipped, and no thread is started.
        let options = gix::index::decode::Options { thread_limit: Some(1), ..Default::default() };
        let index =
            gix::index::File::at(repository.index_path(), repository.object_hash(), true, options)
                .ok()?;
        let entries = index.entries().get(index.entry_range(name.as_str().into())?)?;
        let versions = entries.iter().map(|it| (it.mode, it.id)).collect();
        Some(Self { repository, versions })
    }

    pub fn texts(&self) -> impl Iterator<Item = Vec<u8>> {
        self.versions
            .iter()
            .filter_map(|it| Some(self.repository.find_blob(it.1).ok()?.take_data()))
    }

    /// Whether git takes a regular file here, which holds `text`, for the target of a link.
    pub fn is_link(&self, text: &[u8]) -> bool {
        let has_links =
            || self.repository.config_snapshot().boolean("core.symlinks") != Some(false);
        self.versions.iter().any(|it| it.0 == Mode::SYMLINK)
            && (!has_links() || self.texts().any(|it| it == text))
    }
}

/// The target of a link that git checked out as a file of text, as it does by default on Windows.
pub fn link_as_text(path: &Path) -> Option<PathBuf> {
    path.symlink_metadata().ok().filter(|it| it.is_file() && it.len() <= MAX_LINK_BYTES)?;
    let text = fs::read_to_string(path).ok().filter(|it| !it.is_empty() && !it.contains('\n'))?;
    Staged::of(path)?.is_link(text.as_bytes()).then(|| text.into())
}
