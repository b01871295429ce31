//! Files and folders, for the analysis.

use std::fs::{self, File, FileType};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use agentsmap_analysis::history::Head;
use agentsmap_analysis::{Content, Entry, FileSystem, Host, Kind, Listing, MAX_FILE_BYTES};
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

    /// Unlike the time of modification, the time of the last change cannot be set by a program.
    #[cfg(unix)]
    fn stamp(&self, path: &Path) -> Option<u64> {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        use std::os::unix::fs::MetadataExt;
        use std::time::{Duration, UNIX_EPOCH};

        let found = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Some(0),
            found => found.ok()?,
        };
        let changed = Duration::new(found.ctime().try_into().ok()?, found.ctime_nsec() as u32);
        // A second write within one tick of the file system's clock would leave the same time.
        let tick = Duration::from_millis(if found.ctime_nsec() == 0 { 2000 } else { 50 });
        let identity = (changed, found.dev(), found.ino(), found.len(), found.mtime_nsec());
        (UNIX_EPOCH.elapsed().ok()? > changed + tick)
            .then(|| BuildHasherDefault::<DefaultHasher>::default().hash_one(identity))
    }

    fn is_tracked(&self, path: &Path) -> bool {
        super::tracked::is_tracked(path)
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
