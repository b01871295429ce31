//! The table of loaded inputs, and how they are brought up to date.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use salsa::{Durability, Setter};

use crate::checkout_state::Checkout;
use crate::digest;
use crate::file_system::{Content, FileSystem, Kind, Listing};
use crate::history::{Answer, Head, Question, Removal};
use crate::probe::{Aspect, Probe};

type Table<K, V> = DashMap<K, V, FxBuildHasher>;

/// Most edits change only a source file's text. After those, salsa need not check again what rests
/// on folders and configs alone, such as how imports resolve.
const SELDOM_CHANGED: Durability = Durability::MEDIUM;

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
    /// The stamp that each file and folder had just before its content or its listing was last read.
    stamps: Table<(File, Aspect), u64>,
    /// An input is loaded under this lock, so that a refresh cannot miss one that is on its way in.
    loading: RwLock<()>,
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
            loading: RwLock::default(),
            folders: Table::default(),
        }
    }

    pub(crate) fn host(&self) -> &dyn FileSystem {
        &*self.host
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
        let input = self.load(&self.contents, file, || {
            let path = file.path(db);
            let is_config = path.extension().is_none_or(|it| it == "json" || it == "yaml");
            let durability = if is_config { SELDOM_CHANGED } else { Durability::LOW };
            ContentInput::builder(self.read(file, path)).durability(durability).new(db)
        });
        input.value(db)
    }

    pub fn kind<'db>(&self, db: &'db dyn Db, file: File) -> &'db Kind {
        let read =
            || KindInput::builder(self.host.kind(file.path(db))).durability(SELDOM_CHANGED).new(db);
        self.load(&self.kinds, file, read).value(db)
    }

    pub fn listing<'db>(&self, db: &'db dyn Db, folder: File) -> &'db Listing {
        let input = self.load(&self.listings, folder, || {
            self.note_folder(Some(folder.path(db)), true);
            ListingInput::builder(self.list(folder, folder.path(db)))
                .durability(SELDOM_CHANGED)
                .new(db)
        });
        input.value(db)
    }

    pub fn checkout<'db>(&self, db: &'db dyn Db, top: File) -> Option<&'db Arc<Checkout>> {
        let read = || {
            CheckoutInput::builder(self.read_checkout(top.path(db)))
                .durability(SELDOM_CHANGED)
                .new(db)
        };
        self.load(&self.checkouts, top, read).value(db).as_ref()
    }

    pub fn head<'db>(&self, db: &'db dyn Db, top: File) -> Option<&'db Head> {
        self.load(&self.heads, top, || HeadInput::new(db, self.host.head(top.path(db))))
            .value(db)
            .as_ref()
    }

    /// Asks the history of the repository at `top`.
    pub fn removal(&self, db: &dyn Db, top: File, question: &Question) -> Option<Removal> {
        self.ask_history(db, top, question)?.removal
    }

    pub fn ask_history(&self, db: &dyn Db, top: File, question: &Question) -> Option<Answer> {
        let head = self.head(db, top)?;
        // This is loaded before the question, so that an answer which comes at once still changes it.
        let progress =
            self.load(&self.progress, top, || ProgressInput::new(db, self.host.history_progress()));
        let answer = self.host.ask_history(top.path(db), head, question);
        if answer.is_pending {
            progress.value(db);
        }
        Some(answer)
    }

    pub fn has_asked_history(&self) -> bool {
        !self.heads.is_empty()
    }

    /// Loads again each input at or below `paths`, and their folders' listings. True if one changed.
    pub fn refresh(&self, db: &mut dyn Db, paths: &BTreeSet<PathBuf>) -> bool {
        drop(self.loading.write());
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
        drop(self.loading.write());
        let mut files = FxHashSet::default();
        let inputs = keys(&self.contents).map(|it| (it, Aspect::Content));
        for (file, aspect) in inputs.chain(keys(&self.listings).map(|it| (it, Aspect::Listing))) {
            let stamp = self.host.stamp(file.path(db));
            if stamp.is_none() || stamp != self.stamp(file, aspect) {
                files.insert(file);
            }
        }
        // Only a change to its folder can make a path another kind of thing.
        let mut changed = FxHashMap::default();
        let mut has_changed = |folder: &Path| {
            let file = self.file(db, folder);
            *changed.entry(file).or_insert_with(|| {
                let (old, new) = (self.stamp(file, Aspect::Kind), self.host.stamp(folder));
                self.note_stamp(file, Aspect::Kind, new);
                new.is_none() || old != new
            })
        };
        files.extend(
            keys(&self.kinds).filter(|file| file.path(db).parent().is_none_or(&mut has_changed)),
        );
        files.extend(keys(&self.checkouts).chain(keys(&self.heads)));
        self.reload(db, files)
    }

    /// Loads again exactly these inputs.
    pub fn refresh_files(&self, db: &mut dyn Db, files: &[File]) -> bool {
        self.reload(db, files.iter().copied().collect())
    }

    /// The inputs that lie in, or list, a folder which `is_meant` accepts.
    pub fn files_in(&self, db: &dyn Db, is_meant: impl Fn(&Path) -> bool) -> Vec<File> {
        let mut answers: FxHashMap<&OsStr, bool> = FxHashMap::default();
        let inside = keys(&self.contents)
            .chain(keys(&self.kinds))
            .map(|it| (it, it.path(db).parent().unwrap_or(it.path(db))));
        let all = inside.chain(keys(&self.listings).map(|it| (it, it.path(db))));
        let meant =
            all.filter(|(_, it)| *answers.entry(it.as_os_str()).or_insert_with(|| is_meant(it)));
        meant.map(|(file, _)| file).collect()
    }

    /// It grows whenever an input or a folder is added.
    pub fn size(&self) -> usize {
        self.contents.len() + self.kinds.len() + self.listings.len() + self.folders.len()
    }

    fn load<V: Copy>(&self, table: &Table<File, V>, key: File, create: impl FnOnce() -> V) -> V {
        if let Some(value) = table.get(&key) {
            return *value;
        }
        let _loading = self.loading.read().unwrap_or_else(PoisonError::into_inner);
        // The entry is held, so that the stamp that is noted is that of the value that is kept.
        *table.entry(key).or_insert_with(create)
    }

    fn stamp(&self, file: File, aspect: Aspect) -> Option<u64> {
        self.stamps.get(&(file, aspect)).map(|it| *it)
    }

    fn note_stamp(&self, file: File, aspect: Aspect, stamp: Option<u64>) {
        match stamp {
            Some(stamp) => _ = self.stamps.insert((file, aspect), stamp),
            None => _ = self.stamps.remove(&(file, aspect)),
        }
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
            let stamp = self.host.stamp(&path);
            if stamp.is_none() || stamp != self.stamp(file, Aspect::Content) {
                update!(contents, self.read(file, &path));
            }
            if stamp.is_none() || stamp != self.stamp(file, Aspect::Listing) {
                update!(listings, self.list(file, &path));
            }
            update!(kinds, self.host.kind(&path));
            update!(checkouts, self.read_checkout(&path));
            update!(heads, self.host.head(&path));
            update!(progress, self.host.history_progress());
        }
        changed
    }

    fn list(&self, folder: File, path: &Path) -> Listing {
        self.note_stamp(folder, Aspect::Listing, self.host.stamp(path));
        self.host.list(path)
    }

    fn read(&self, file: File, path: &Path) -> Content {
        let (content, stamp) = self.host.read_stamped(path);
        self.note_stamp(file, Aspect::Content, stamp);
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
        let is_torn = |file: File| {
            let content = self.contents.get(&file).map(|it| it.value().value(db));
            matches!(content, Some(Content::Text(text)) if text.is_torn())
        };
        let probe = |file: File, aspect: Aspect, digest: u64| Probe {
            path: file.path(db).to_path_buf(),
            aspect,
            digest,
            stamp: self.stamp(file, aspect).filter(|_| aspect != Aspect::Kind && !is_torn(file)),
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
