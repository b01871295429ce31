//! What the analysis knows of the disk. Each input is loaded at its first use, and a path that does
//! not exist is an input too, so that creating it invalidates whatever looked for it.

mod probe;
mod store;
mod text;
pub(crate) mod tree;
pub(crate) mod walk;

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use agentsmap_protocol::evaluation::Task;
use agentsmap_syntax::{Dialect, Parsed};

use crate::Evaluation;
use crate::database::Db;
pub use probe::Probe;
pub(crate) use store::Store;
pub use text::{Encoding, Text};

pub const MAX_FILE_BYTES: u64 = 4 << 20;
/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Sorted by name, and empty for anything but a folder; or why the folder cannot be read.
pub type Listing = Result<Vec<Entry>, String>;

/// The outside world.
pub trait Host: Send + Sync {
    fn read(&self, path: &Path) -> Content;
    /// Does not follow a link.
    fn kind(&self, path: &Path) -> Kind;
    fn list(&self, path: &Path) -> Listing;

    /// Whether git tracks the file. Where git cannot say, as in an unpacked archive, it does.
    fn is_tracked(&self, _path: &Path) -> bool {
        true
    }

    /// A host may keep results, since they depend on the arguments alone.
    fn parse(&self, text: &Text, dialect: Dialect) -> Arc<Parsed> {
        Arc::new(agentsmap_syntax::parse(text.as_str(), dialect))
    }

    /// An earlier result, which the analysis uses only while it is fresh.
    fn evaluation(&self, _file: &Path, _task: Task) -> Option<Arc<Evaluation>> {
        None
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Content {
    Missing,
    Text(Text),
    /// Over [`MAX_FILE_BYTES`].
    TooLarge,
    /// With the cause.
    Unreadable(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Kind {
    Missing,
    File,
    Folder,
    /// With its target, as stored.
    Link(PathBuf),
    /// A folder above it cannot be entered, so there may be anything here.
    Hidden,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Entry {
    pub name: String,
    pub kind: Kind,
}

/// An absolute, normalised path, whether or not anything is there.
#[salsa::input(debug)]
pub(crate) struct File {
    #[returns(deref)]
    pub path: PathBuf,
}

impl File {
    pub fn at(db: &dyn Db, path: &Path) -> Self {
        db.store().file(db, path)
    }

    /// The file or folder that `path` leads to through any links, or where it would be.
    pub fn behind(db: &dyn Db, path: &Path) -> Self {
        Self::at(db, real_path(db, path).as_deref().unwrap_or(path))
    }

    pub fn child(self, db: &dyn Db, name: &str) -> Self {
        Self::at(db, &self.path(db).join(name))
    }

    pub fn folder(self, db: &dyn Db) -> &Path {
        self.path(db).parent().unwrap_or(self.path(db))
    }

    pub fn name(self, db: &dyn Db) -> &str {
        self.path(db).file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub fn content(self, db: &dyn Db) -> &Content {
        db.store().content(db, self)
    }

    pub fn text(self, db: &dyn Db) -> Option<&str> {
        match self.content(db) {
            Content::Text(text) => Some(text.as_str()),
            _ => None,
        }
    }

    pub fn kind(self, db: &dyn Db) -> &Kind {
        db.store().kind(db, self)
    }

    pub fn is_file(self, db: &dyn Db) -> bool {
        *self.kind(db) == Kind::File
    }

    pub fn entries(self, db: &dyn Db) -> &[Entry] {
        self.listing(db).as_deref().unwrap_or_default()
    }

    pub fn listing(self, db: &dyn Db) -> &Listing {
        db.store().listing(db, self)
    }

    pub fn is_tracked(self, db: &dyn Db) -> bool {
        db.store().is_tracked(db, self)
    }
}

/// Follows every link in `path`. `None` if they loop.
pub(crate) fn real_path(db: &dyn Db, path: &Path) -> Option<PathBuf> {
    let mut rest = path.to_path_buf();
    'links: for _ in 0..=MAX_LINKS {
        let mut real = PathBuf::new();
        let mut parts = rest.components();
        while let Some(part) = parts.next() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => {
                    real.pop();
                }
                Component::Prefix(_) | Component::RootDir => real.push(part),
                Component::Normal(name) => {
                    if let Kind::Link(target) = File::at(db, &real.join(name)).kind(db) {
                        rest = real.join(target).join(parts.as_path());
                        continue 'links;
                    }
                    real.push(name);
                }
            }
        }
        return Some(real);
    }
    None
}

pub fn is_installed(path: &Path) -> bool {
    path.components().any(|part| part.as_os_str() == "node_modules")
}
