//! Files and folders, for the analysis.

use std::fs::{self, File, FileType};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentsmap_analysis::history::Head;
use agentsmap_analysis::{
    Checkout, Content, Entry, FileSystem, Host, Kind, Listing, MAX_FILE_BYTES,
};
use agentsmap_text::Text;

pub struct Disk;

impl Host for Disk {}

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> Content {
        read(path).unwrap_or_else(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Content::Missing,
            kind => Content::Unreadable(kind.to_string()),
        })
    }

    fn kind(&self, path: &Path) -> Kind {
        // Only documents are tested, since the test reads the file.
        let is_document = path.extension().is_some_and(|it| it == "md" || it == "mdc");
        if let Some(target) = is_document.then(|| crate::git::link_as_text(path)).flatten() {
            return Kind::Link(target);
        }
        match path.symlink_metadata() {
            Ok(found) => kind(found.file_type(), || path.to_path_buf()),
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Kind::Hidden,
            Err(_) => Kind::Missing,
        }
    }

    fn list(&self, path: &Path) -> Listing {
        list(path).or_else(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(Vec::new()),
            // A loop of links leads nowhere.
            _ if path.is_symlink() && !path.exists() => Ok(Vec::new()),
            kind => Err(kind.to_string()),
        })
    }

    #[cfg(unix)]
    fn stamp(&self, path: &Path) -> Option<u64> {
        super::stamp::stamp(path)
    }

    fn checkout(&self, top: &Path) -> Option<Arc<Checkout>> {
        super::checkout::read(top)
    }

    fn head(&self, top: &Path) -> Option<Head> {
        crate::history::head(top)
    }
}

fn list(path: &Path) -> io::Result<Vec<Entry>> {
    let describe = |entry: fs::DirEntry| {
        let kind = kind(entry.file_type().ok()?, || entry.path());
        Some(Entry { name: entry.file_name().into_string().ok()?, kind })
    };
    let entries = fs::read_dir(path)?.filter_map(|entry| entry.map(describe).transpose());
    let mut entries = entries.collect::<io::Result<Vec<Entry>>>()?;
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

fn read(path: &Path) -> io::Result<Content> {
    // Opening a pipe would wait for its writer.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Ok(Content::Unreadable("not a regular file".to_owned()));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Ok(Content::TooLarge);
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(Content::Text(Text::decode(&bytes)))
}

fn kind(file_type: FileType, path: impl FnOnce() -> PathBuf) -> Kind {
    if file_type.is_symlink() {
        let target = fs::read_link(path());
        target.map_or(Kind::Missing, |target| Kind::Link(dunce::simplified(&target).to_owned()))
    } else if file_type.is_dir() {
        Kind::Folder
    } else {
        Kind::File
    }
}
