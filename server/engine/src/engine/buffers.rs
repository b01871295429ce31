//! An editor's unsaved text, laid over the disk while a question is being answered.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard};

use agentsmap_analysis::history::{Answer, Head, Question};
use agentsmap_analysis::{
    Checkout, Content, Detail, Dialect, Entry, Evaluation, FileSystem, Host, Kind, Listing,
    MAX_FILE_BYTES, Parsed,
};
use agentsmap_protocol::evaluation::Task;
use agentsmap_text::{Summary, Text};

use crate::cache::Cache;
use crate::history::Answers;
use crate::workspace::{Disk, Summaries};

pub type Buffers = BTreeMap<PathBuf, Text>;

/// The files as the analysis sees them: an editor's buffers over the disk, with the cache for
/// parsing.
pub(super) struct Overlay {
    pub cache: Option<Cache>,
    pub history: Answers,
    /// A module that timed out in an earlier run counts as timed out, until it changes.
    reuses_timeouts: bool,
    buffers: RwLock<Buffers>,
    /// The files that may change without an event in their folder.
    pub unwatchable: parking_lot::Mutex<BTreeSet<PathBuf>>,
    /// The disk of the first file that was read, which is the project's own.
    disk: OnceLock<u64>,
}

impl Overlay {
    pub fn new(cache: Option<Cache>, reuses_timeouts: bool) -> Self {
        let (history, buffers, unwatchable, disk) = Default::default();
        Self { cache, history, reuses_timeouts, buffers, unwatchable, disk }
    }

    pub fn holds(&self, buffers: &Buffers) -> bool {
        *self.buffers() == *buffers
    }

    /// Returns the paths that now read differently.
    pub fn replace(&self, new: &Buffers) -> BTreeSet<PathBuf> {
        let mut old = self.buffers.write().unwrap_or_else(PoisonError::into_inner);
        let changed = old.keys().chain(new.keys()).filter(|path| old.get(*path) != new.get(*path));
        // A new file may bring its folders.
        let with_folders = changed.flat_map(|path| {
            path.ancestors().take_while(move |part| part == path || !part.exists())
        });
        let paths = with_folders.map(Path::to_path_buf).collect();
        old.clone_from(new);
        paths
    }

    fn buffers(&self) -> RwLockReadGuard<'_, Buffers> {
        self.buffers.read().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Host for Overlay {
    fn parse(&self, text: &Text, dialect: Dialect, detail: Detail) -> Arc<Parsed> {
        let job = format!("{dialect:?} {detail:?}");
        let kept = self.cache.as_ref().and_then(|cache| cache.result(text, &job));
        Arc::new(kept.and_then(|bytes| postcard::from_bytes(bytes).ok()).unwrap_or_else(|| {
            let parsed = Parsed::read(&text.load(), dialect, detail);
            self.keep(text, &job, &|| postcard::to_stdvec(&parsed).unwrap_or_default());
            parsed
        }))
    }

    fn evaluation(&self, file: &Path, task: Task) -> Option<Arc<Evaluation>> {
        let kept = self.cache.as_ref()?.evaluation(file, task)?;
        (self.reuses_timeouts || !kept.has_timed_out()).then(|| Arc::new(kept))
    }
}

impl FileSystem for Overlay {
    fn read(&self, path: &Path) -> Content {
        self.read_stamped(path).0
    }

    fn read_stamped(&self, path: &Path) -> (Content, Option<u64>) {
        match self.buffers().get(path) {
            Some(text) if text.size() as u64 > MAX_FILE_BYTES => (Content::TooLarge, None),
            Some(text) => (Content::Text(text.clone()), None),
            None => {
                let reading = Disk::read_lazily(path, self.cache.as_ref().map(|it| it as _));
                if reading.content != Content::Missing {
                    crate::progress::count_file();
                }
                let is_elsewhere =
                    reading.disk.is_some_and(|it| it != *self.disk.get_or_init(|| it));
                if reading.has_other_names || is_elsewhere {
                    self.unwatchable.lock().insert(path.to_path_buf());
                }
                (reading.content, reading.stamp)
            }
        }
    }

    fn kept(&self, text: &Text, job: &str) -> Option<Vec<u8>> {
        self.cache.as_ref()?.result(text, job).map(<[u8]>::to_vec)
    }

    fn keep(&self, text: &Text, job: &str, result: &dyn Fn() -> Vec<u8>) {
        // Facts hold a file's string literals, and text that was never saved must not reach the disk.
        // A part of such a text, as the script of a component, cannot be told from a saved one.
        if let Some(cache) = self.cache.as_ref().filter(|_| self.buffers().is_empty()) {
            cache.keep_result(text, job, &result());
        }
    }

    fn kind(&self, path: &Path) -> Kind {
        match (Disk.kind(path), self.buffers().keys().find(|buffer| buffer.starts_with(path))) {
            (Kind::Missing, Some(buffer)) if buffer == path => Kind::File,
            (Kind::Missing, Some(_)) => Kind::Folder,
            (kind, _) => kind,
        }
    }

    fn stamp(&self, path: &Path) -> Option<u64> {
        (!self.buffers().keys().any(|buffer| buffer.starts_with(path))).then(|| Disk.stamp(path))?
    }

    fn checkout(&self, top: &Path) -> Option<Arc<Checkout>> {
        Disk.checkout(top)
    }

    fn head(&self, top: &Path) -> Option<Head> {
        Disk.head(top)
    }

    fn ask_history(&self, top: &Path, head: &Head, question: &Question) -> Answer {
        let ask = || self.history.ask(top, head, question);
        self.cache.as_ref().map_or_else(ask, |cache| cache.history(head, question, ask))
    }

    fn history_progress(&self) -> u64 {
        self.history.progress()
    }

    fn list(&self, path: &Path) -> Listing {
        let mut entries = Disk.list(path)?;
        for below in self.buffers().keys().filter_map(|buffer| buffer.strip_prefix(path).ok()) {
            let mut parts = below.iter();
            if let Some(name) = parts.next().and_then(|name| name.to_str())
                && let Err(index) = entries.binary_search_by(|entry| entry.name.as_str().cmp(name))
            {
                let kind = parts.next().map_or(Kind::File, |_| Kind::Folder);
                entries.insert(index, Entry { name: name.to_owned(), kind });
            }
        }
        Ok(entries)
    }
}

/// Buffers cross the daemon's socket as plain strings.
pub(super) mod as_strings {
    use std::path::PathBuf;

    use agentsmap_text::Text;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Buffers;

    pub fn serialize<S: Serializer>(buffers: &Buffers, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(buffers.iter().map(|(path, text)| (path, text.as_str())))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Buffers, D::Error> {
        let buffers = Vec::<(PathBuf, String)>::deserialize(from)?.into_iter();
        Ok(buffers.map(|(path, text)| (path, Text::decode(text.as_bytes()))).collect())
    }
}

impl Summaries for Cache {
    fn get(&self, path: &Path, stamp: u64) -> Option<Summary> {
        self.summary(path, stamp)
    }

    fn put(&self, path: &Path, stamp: u64, summary: Summary) {
        self.keep_summary(path, stamp, summary);
    }
}
