//! An editor's unsaved text, laid over the disk while a question is being answered.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use agentsmap_analysis::history::{Answer, Head, Question};
use agentsmap_analysis::{
    Checkout, Content, Detail, Dialect, Entry, Evaluation, FileSystem, Host, Kind, Listing,
    MAX_FILE_BYTES, Parsed,
};
use agentsmap_protocol::evaluation::Task;
use agentsmap_text::Text;

use crate::cache::Cache;
use crate::history::Answers;
use crate::workspace::Disk;

pub type Drafts = BTreeMap<PathBuf, Text>;

/// The files as the analysis sees them: an editor's drafts over the disk, with the cache for
/// parsing.
pub(super) struct Overlay {
    pub cache: Option<Cache>,
    pub history: Answers,
    drafts: RwLock<Drafts>,
}

impl Overlay {
    pub fn new(cache: Option<Cache>) -> Self {
        Self { cache, history: Answers::default(), drafts: RwLock::default() }
    }

    /// Returns the paths that now read differently.
    pub fn replace(&self, new: &Drafts) -> BTreeSet<PathBuf> {
        let mut old = self.drafts.write().unwrap_or_else(PoisonError::into_inner);
        let changed = old.keys().chain(new.keys()).filter(|path| old.get(*path) != new.get(*path));
        // A new file may bring its folders.
        let with_folders = changed.flat_map(|path| {
            path.ancestors().take_while(move |part| part == path || !part.exists())
        });
        let paths = with_folders.map(Path::to_path_buf).collect();
        old.clone_from(new);
        paths
    }

    fn drafts(&self) -> RwLockReadGuard<'_, Drafts> {
        self.drafts.read().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Host for Overlay {
    fn parse(&self, text: &Text, dialect: Dialect, detail: Detail) -> Arc<Parsed> {
        match &self.cache {
            Some(cache) => cache.parse(text, dialect, detail),
            None => Disk.parse(text, dialect, detail),
        }
    }

    fn evaluation(&self, file: &Path, task: Task) -> Option<Arc<Evaluation>> {
        self.cache.as_ref()?.evaluation(file, task)
    }
}

impl FileSystem for Overlay {
    fn read(&self, path: &Path) -> Content {
        match self.drafts().get(path) {
            Some(text) if text.as_str().len() as u64 > MAX_FILE_BYTES => Content::TooLarge,
            Some(text) => Content::Text(text.clone()),
            None => Disk.read(path),
        }
    }

    fn kind(&self, path: &Path) -> Kind {
        match (Disk.kind(path), self.drafts().keys().find(|draft| draft.starts_with(path))) {
            (Kind::Missing, Some(draft)) if draft == path => Kind::File,
            (Kind::Missing, Some(_)) => Kind::Folder,
            (kind, _) => kind,
        }
    }

    fn stamp(&self, path: &Path) -> Option<u64> {
        self.drafts().is_empty().then(|| Disk.stamp(path))?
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
        for below in self.drafts().keys().filter_map(|draft| draft.strip_prefix(path).ok()) {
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
