//! Reading a file or a folder through the database.

use std::path::{Component, Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::checkout;
use crate::file_system::{Content, Entry, Kind, Listing};
use crate::store::{Db, File};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

impl File {
    pub fn at(db: &dyn Db, path: &Path) -> Self {
        db.store().file(db, path)
    }

    /// The file or folder that `path` leads to through any links, or where it would be.
    pub fn behind(db: &dyn Db, path: &Path) -> Self {
        let file = Self::at(db, path);
        if is_real(db, file) {
            file
        } else {
            Self::at(db, follow(db, path).as_deref().unwrap_or(path))
        }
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
        match db.store().content(db, self) {
            Content::Missing => checkout::content_of_missing(db, self),
            content => content,
        }
    }

    pub fn text(self, db: &dyn Db) -> Option<&str> {
        match self.content(db) {
            Content::Text(text) => Some(text.as_str()),
            _ => None,
        }
    }

    /// Looks at the text without keeping it in memory, as [`Self::text`] does.
    pub fn peek<T>(self, db: &dyn Db, look: impl FnOnce(&str) -> T) -> Option<T> {
        let Content::Text(text) = self.content(db) else { return None };
        Some(look(&text.load()))
    }

    /// The same, for a result that later runs can have without reading the file. `work` must depend
    /// on the text alone, and `job` must name it.
    pub fn derive<T: Serialize + DeserializeOwned>(
        self,
        db: &dyn Db,
        job: &str,
        work: impl FnOnce(&str) -> T,
    ) -> Option<T> {
        let (Content::Text(text), host) = (self.content(db), db.store().host()) else {
            return None;
        };
        host.kept(text, job).and_then(|bytes| postcard::from_bytes(&bytes).ok()).or_else(|| {
            let result = work(&text.load());
            host.keep(text, job, &|| postcard::to_stdvec(&result).unwrap_or_default());
            Some(result)
        })
    }

    pub fn kind(self, db: &dyn Db) -> &Kind {
        match db.store().kind(db, self) {
            Kind::Missing => checkout::kind_of_missing(db, self),
            kind => kind,
        }
    }

    pub fn is_file(self, db: &dyn Db) -> bool {
        *self.kind(db) == Kind::File
    }

    pub fn entries(self, db: &dyn Db) -> &[Entry] {
        self.listing(db).as_deref().unwrap_or_default()
    }

    pub fn listing(self, db: &dyn Db) -> &Listing {
        checkout::listing(db, self)
    }
}

/// Follows every link in `path`. `None` if they loop.
pub fn real_path(db: &dyn Db, path: &Path) -> Option<PathBuf> {
    let file = File::at(db, path);
    if is_real(db, file) { Some(file.path(db).to_path_buf()) } else { follow(db, path) }
}

/// Whether the path has neither a link nor a `..` in it, as most have not.
fn is_real(db: &dyn Db, file: File) -> bool {
    #[salsa::tracked(returns(copy))]
    fn is_real_folder(db: &dyn Db, folder: File) -> bool {
        is_real(db, folder)
    }
    let path = file.path(db);
    path.parent().is_none_or(|folder| {
        path.file_name().is_some()
            && is_real_folder(db, File::at(db, folder))
            && !matches!(file.kind(db), Kind::Link(_))
    })
}

fn follow(db: &dyn Db, path: &Path) -> Option<PathBuf> {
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
