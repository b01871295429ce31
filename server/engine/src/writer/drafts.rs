//! Where a file's new text is made before it takes the file's place.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;
use xxhash_rust::xxh3::xxh3_64;

use super::system;
use crate::git::{self, Repository};

const PREFIX: &str = ".agentsmap-draft-";

/// The drafts for the files of one folder.
pub(super) struct Drafts {
    place: PathBuf,
    prefix: String,
}

pub fn is_draft(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX))
}

impl Drafts {
    pub fn beside(folder: &Path) -> Self {
        Self { place: folder.to_path_buf(), prefix: PREFIX.to_owned() }
    }

    /// In git's own folder, since `git add -A` would stage a draft in the work tree, or fail when it
    /// vanishes.
    pub fn out_of_sight(folder: &Path) -> Option<Self> {
        let place = Repository::at(git::upwards(folder).last()?)?.folder.join("agentsmap");
        fs::create_dir(&place).ok();
        // All folders share the place, and each clears only its own drafts.
        let prefix = format!("{PREFIX}{:x}-", xxh3_64(folder.as_os_str().as_encoded_bytes()));
        Some(Self { place, prefix })
    }

    /// Writes `text` to a temporary file with the owner, mode and extended attributes of `like`.
    pub fn write(&self, text: &[u8], like: Option<&fs::File>) -> io::Result<TempPath> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(&self.prefix);
        // A new file gets what the umask leaves. A private one is private from the start.
        #[cfg(unix)]
        if like.is_none() {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let mut file = builder.tempfile_in(&self.place)?;
        file.as_file_mut().write_all(text)?;
        if let Some(like) = like {
            let metadata = like.metadata()?;
            system::copy_owner(&metadata, file.as_file());
            system::copy_attributes(like, file.as_file())?;
            file.as_file().set_permissions(metadata.permissions())?;
        }
        file.as_file().sync_all()?;
        Ok(file.into_temp_path())
    }

    /// Deletes those of a run that was killed. The caller must hold the folder's lock.
    pub fn clear(&self) {
        for entry in fs::read_dir(&self.place).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(&self.prefix) {
                fs::remove_file(entry.path()).ok();
            }
        }
    }
}
