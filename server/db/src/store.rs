//! The table of loaded inputs, and how they are brought up to date.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use salsa::{Durability, Setter};

use crate::checkout::Checkout;
use crate::digest;
use crate::file_system::{Content, FileSystem, Kind, Listing};
use crate::history::{Head, Question, Removal};
use crate::probe::{Aspect, Probe};

type Table<K, V> = DashMap<K, V, FxBuildHasher>;

/// The lowest layer of the database. Each crate above that needs more extends it.
#[salsa::db]
pub trait Db: salsa::Database {
    fn store(&self) -> &Store;

    /// Whether a framework writes generated code into folders of this name.
    fn is_generated(&self, folder_name: &str) -> bool;
}

/// An absolute, normalised path, whether or not anything is there.
#[salsa::input(debug)]
pub struct File {
    #[returns(deref)]
    pub path: PathBuf,
}

pub struct Store {
    host: Arc<dyn FileSystem>,
    /// The key is the path's bytes, which hash much faster than its components.
    files: Table<OsString, File>,
    contents: Table<File, ContentInput>,
    kinds: Table<File, KindInput>,
    listings: Table<File, ListingInput>,
    checkouts: Table<File, CheckoutInput>,
    heads: Table<File, HeadInput>,
    progress: Table<File, ProgressInput>,
    /// The stamp that each file and folder had before [`Self::refresh_all`] last read it.
    stamps: Table<File, u64>,
    /// Each folder in which a change can alter an input, and all above it. `true` if the folder
    /// is listed or holds a file that was read.
    folders: Table<PathBuf, bool>,
}

#[salsa::input]
struct ContentInput {
    value: Content,
}

#[salsa::input]
struct KindInput {
    value: Kind,
}

#[salsa::input]
struct ListingInput {
    value: Listing,
}

#[salsa::input]
struct CheckoutInput {
    value: Option<Arc<Checkout>>,
}

#[salsa::input]
struct HeadInput {
    value: Option<Head>,
}

#[salsa::input]
struct ProgressInput {
    value: u64,
}

impl Store {
    pub fn new(host: Arc<dyn FileSystem>) -> Self {
        Self {
            host,
            files: Table::default(),
            contents: Table::default(),
            kinds: Table::default(),
            listings: Table::default(),
            checkouts: Table::default(),
            heads: Table::default(),
            progress: Table::default(),
            stamps: Table::default(),
            folders: Table::default(),
        }
    }

    pub fn file(&self, db: &dyn Db, path: &Path) -> File {
        if let Some(file) = self.files.get(path.as_os_str()) {
            return *file;
        }
        // One file may be spelled in several ways, as with a final `/`.
        let plain: PathBuf = path.components().collect();
        if plain.as_os_str() != path.as_os_str() {
            return self.file(db, &plain);
        }
        self.note_folder(path.parent(), false);
        let create = || File::builder(plain).durability(Durability::NEVER_CHANGE).new(db);
        *self.files.entry(path.into()).or_insert_with(create)
    }

    pub fn content<'db>(&self, db: &'db dyn Db, file: File) -> &'db Content {
        let input = load(&self.contents, file, || ContentInput::new(db, self.read(file.path(db))));
        input.value(db)
    }

    pub fn kind<'db>(&self, db: &'db dyn Db, file: File) -> &'db Kind {
        load(&self.kinds, file, || KindInput::new(db, self.host.kind(file.path(db)))).value(db)
    }

    pub fn listing<'db>(&self, db: &'db dyn Db, folder: File) -> &'db Listing {
        let input = load(&self.listings, folder, || {
            self.note_folder(Some(folder.path(db)), true);
            ListingInput::new(db, self.host.list(folder.path(db)))
        });
        input.value(db)
    }

    pub fn checkout<'db>(&self, db: &'db dyn Db, top: File) -> Option<&'db Arc<Checkout>> {
        let read = || CheckoutInput::new(db, self.read_checkout(top.path(db)));
        load(&self.checkouts, top, read).value(db).as_ref()
    }

    pub fn head<'db>(&self, db: &'db dyn Db, top: File) -> Option<&'db Head> {
        load(&self.heads, top, || HeadInput::new(db, self.host.head(top.path(db))))
            .value(db)
            .as_ref()
    }

    /// Asks the history of the repository at `top`.
    pub fn removal(&self, db: &dyn Db, top: File, question: &Question) -> Option<Removal> {
        let head = self.head(db, top)?;
        // This is loaded before the question, so that an answer which comes at once still changes it.
        let progress =
            load(&self.progress, top, || ProgressInput::new(db, self.host.history_progress()));
        let answer = self.host.ask_history(top.path(db), head, question);
        if answer.is_pending {
            progress.value(db);
        }
        answer.removal
    }

    pub fn has_asked_history(&self) -> bool {
        !self.heads.is_empty()
    }

    /// Loads again each input at or below `paths`, and their folders' listings. True if one changed.
    pub fn refresh(&self, db: &mut dyn Db, paths: &BTreeSet<PathBuf>) -> bool {
        let known = |path: &Path| self.files.get(path.as_os_str()).map(|file| *file);
        let mut files: FxHashSet<File> =
            paths.iter().flat_map(|path| path.ancestors().take(2)).filter_map(known).collect();
        let folders: FxHashSet<&Path> = paths
            .iter()
            .map(PathBuf::as_path)
            .filter(|path| self.folders.contains_key(*path))
            .collect();
        if !folders.is_empty() {
            let below = |path: &Path| path.ancestors().any(|ancestor| folders.contains(ancestor));
            files.extend(
                self.files
                    .iter()
                    .filter(|entry| below(Path::new(entry.key())))
                    .map(|entry| *entry.value()),
            );
        }
        // These are cheap to ask for again, and depend on files that `paths` may not name.
        files.extend(keys(&self.checkouts).chain(keys(&self.heads)));
        self.reload(db, files)
    }

    /// Loads again each input whose file, or whose folder, has another stamp than the last time.
    pub fn refresh_all(&self, db: &mut dyn Db) -> bool {
        let mut changed = FxHashMap::default();
        let mut has_changed = |path: &Path| {
            let file = self.file(db, path);
            *changed.entry(file).or_insert_with(|| match self.host.stamp(path) {
                Some(stamp) => self.stamps.insert(file, stamp) != Some(stamp),
                None => {
                    self.stamps.remove(&file);
                    true
                }
            })
        };
        let read = keys(&self.contents).chain(keys(&self.listings));
        let mut files: FxHashSet<File> = read.filter(|file| has_changed(file.path(db))).collect();
        // Only a change to its folder can make a path another kind of thing.
        files.extend(
            keys(&self.kinds).filter(|file| file.path(db).parent().is_none_or(&mut has_changed)),
        );
        files.extend(keys(&self.checkouts).chain(keys(&self.heads)));
        self.reload(db, files)
    }

    fn reload(&self, db: &mut dyn Db, files: FxHashSet<File>) -> bool {
        let mut changed = false;
        for file in files {
            let path = file.path(db).to_path_buf();
            // A setter starts a new revision even for an equal value.
            macro_rules! update {
                ($table:ident, $value:expr) => {
                    if let Some(input) = self.$table.get(&file).map(|input| *input) {
                        let value = $value;
                        if *input.value(db) != value {
                            let _old = input.set_value(db).to(value);
                            changed = true;
                        }
                    }
                };
            }
            update!(contents, self.read(&path));
            update!(kinds, self.host.kind(&path));
            update!(listings, self.host.list(&path));
            update!(checkouts, self.read_checkout(&path));
            update!(heads, self.host.head(&path));
            update!(progress, self.host.history_progress());
        }
        changed
    }

    fn read(&self, path: &Path) -> Content {
        let content = self.host.read(path);
        if content != Content::Missing {
            self.note_folder(path.parent(), true);
        }
        content
    }

    fn read_checkout(&self, top: &Path) -> Option<Arc<Checkout>> {
        let checkout = self.host.checkout(top)?;
        checkout.folders.iter().for_each(|folder| self.note_folder(Some(folder), true));
        Some(checkout)
    }

    fn note_folder(&self, folder: Option<&Path>, used: bool) {
        let Some(folder) = folder else { return };
        if self.folders.get(folder).is_some_and(|known| *known || !used) {
            return;
        }
        *self.folders.entry(folder.to_path_buf()).or_default() |= used;
        self.note_folder(folder.parent(), false);
    }

    pub fn probes(&self, db: &dyn Db) -> Vec<Probe> {
        let probe = |file: File, aspect: Aspect, digest: u64| Probe {
            path: file.path(db).to_path_buf(),
            aspect,
            digest,
        };
        // A folder's listing already says what is in it.
        let is_listed = |file: File| {
            let folder = file
                .path(db)
                .parent()
                .and_then(|folder| self.files.get(folder.as_os_str()).map(|it| *it));
            let listing = folder.and_then(|folder| self.listings.get(&folder).map(|it| *it));
            listing.is_some_and(|listing| listing.value(db).is_ok())
        };
        let listings = self
            .listings
            .iter()
            .map(|it| probe(*it.key(), Aspect::Listing, digest(it.value().value(db))));
        let kinds = self.kinds.iter().filter(|it| !is_listed(*it.key()));
        let kinds = kinds.map(|it| probe(*it.key(), Aspect::Kind, digest(it.value().value(db))));
        let contents = self
            .contents
            .iter()
            .map(|it| probe(*it.key(), Aspect::Content, digest(it.value().value(db))));
        let checkouts = self
            .checkouts
            .iter()
            .map(|it| probe(*it.key(), Aspect::Checkout, digest(it.value().value(db))));
        let heads = self
            .heads
            .iter()
            .map(|it| probe(*it.key(), Aspect::Head, digest(it.value().value(db))));
        listings.chain(kinds).chain(contents).chain(checkouts).chain(heads).collect()
    }

    pub fn has_read(&self, path: &Path) -> bool {
        self.files.get(path.as_os_str()).is_some_and(|file| self.contents.contains_key(&*file))
    }

    pub fn folders(&self) -> Vec<(PathBuf, bool)> {
        self.folders.iter().map(|entry| (entry.key().clone(), *entry.value())).collect()
    }
}

fn keys<V>(table: &Table<File, V>) -> impl Iterator<Item = File> + use<V> {
    table.iter().map(|entry| *entry.key()).collect::<Vec<_>>().into_iter()
}

/// `create` runs without a lock, so that threads read files side by side.
fn load<K: Eq + Hash, V: Copy>(table: &Table<K, V>, key: K, create: impl FnOnce() -> V) -> V {
    if let Some(value) = table.get(&key) {
        return *value;
    }
    let value = create();
    *table.entry(key).or_insert(value)
}
