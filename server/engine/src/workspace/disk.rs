//! Files and folders, for the analysis.

use std::fs::{self, File, FileType, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentsmap_analysis::history::Head;
use agentsmap_analysis::{
    Checkout, Content, Entry, FileSystem, Host, Kind, Listing, MAX_FILE_BYTES,
};
use agentsmap_text::{Summary, Text};

pub struct Disk;

/// What each file held when it last had a stamp.
pub trait Summaries {
    fn get(&self, path: &Path, stamp: u64) -> Option<Summary>;
    fn put(&self, path: &Path, stamp: u64, summary: Summary);
}

pub struct Reading {
    pub content: Content,
    /// The stamp that the file had just before.
    pub stamp: Option<u64>,
    /// It can be changed through a link, which its own folder's watch does not report.
    pub has_other_names: bool,
    /// The number of the disk that it lies on.
    pub disk: Option<u64>,
}

impl Disk {
    /// Gives a text that takes no memory until it is used. A file that `known`
    /// has with that stamp is not read at all.
    pub fn read_lazily(path: &Path, known: Option<&dyn Summaries>) -> Reading {
        let own = path.symlink_metadata();
        let is_link = own.as_ref().is_ok_and(Metadata::is_symlink);
        let metadata = if is_link { path.metadata() } else { own };
        #[cfg(unix)]
        let (links, disk) = {
            use std::os::unix::fs::MetadataExt;
            metadata
                .as_ref()
                .ok()
                .filter(|it| it.is_file())
                .map_or((1, None), |it| (it.nlink(), Some(it.dev())))
        };
        #[cfg(not(unix))]
        let (links, disk) = (1, None);
        let stamp = super::stamp::of(&metadata).filter(|_| cfg!(unix));
        let content = text_or_obstacle(metadata, |size| {
            // A file that has just changed may well change again before it is read a second time.
            let Some(stamp) = stamp else { return Ok(Text::decode(&bytes(path, size)?)) };
            let summary = match known.and_then(|known| known.get(path, stamp)) {
                Some(summary) => summary,
                None => {
                    let summary = Summary::of(&bytes(path, size)?);
                    known.inspect(|known| known.put(path, stamp, summary));
                    summary
                }
            };
            let path = path.to_path_buf();
            Ok(Text::unloaded(summary, move || read_again(&path).unwrap_or_default()))
        });
        Reading { content, stamp, has_other_names: is_link || links > 1, disk }
    }
}

impl Host for Disk {}

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> Content {
        text_or_obstacle(path.metadata(), |size| Ok(Text::decode(&bytes(path, size)?)))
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

fn text_or_obstacle(
    metadata: io::Result<Metadata>,
    read: impl FnOnce(u64) -> io::Result<Text>,
) -> Content {
    let content = metadata.and_then(|metadata| match metadata.len() {
        // Opening a pipe would wait for its writer.
        _ if !metadata.is_file() => Ok(Content::Unreadable("not a regular file".to_owned())),
        size if size > MAX_FILE_BYTES => Ok(Content::TooLarge),
        size => read(size).map(Content::Text),
    });
    content.unwrap_or_else(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Content::Missing,
        kind => Content::Unreadable(kind.to_string()),
    })
}

fn read_again(path: &Path) -> Option<Vec<u8>> {
    bytes(path, path.metadata().ok().filter(Metadata::is_file)?.len().min(MAX_FILE_BYTES)).ok()
}

fn bytes(path: &Path, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size as usize + 1);
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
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
