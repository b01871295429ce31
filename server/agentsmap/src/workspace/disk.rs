//! Files and folders, for the analysis.

use std::fs::{self, File, FileType};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use agentsmap_analysis::{Content, Entry, Host, Kind, MAX_FILE_BYTES, Text};

pub struct Disk;

impl Host for Disk {
    fn read(&self, path: &Path) -> Content {
        read(path).unwrap_or_else(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Content::Missing,
            kind => Content::Unreadable(kind.to_string()),
        })
    }

    fn kind(&self, path: &Path) -> Kind {
        let found = path.symlink_metadata();
        found.map_or(Kind::Missing, |found| kind(found.file_type(), || path.to_path_buf()))
    }

    fn list(&self, path: &Path) -> Vec<Entry> {
        let describe = |entry: fs::DirEntry| {
            let kind = kind(entry.file_type().ok()?, || entry.path());
            Some(Entry { name: entry.file_name().into_string().ok()?, kind })
        };
        let entries = fs::read_dir(path).into_iter().flatten().flatten();
        let mut entries: Vec<Entry> = entries.filter_map(describe).collect();
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        entries
    }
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
