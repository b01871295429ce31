//! What was parsed and evaluated in the last run. It is disposable: any trouble is a miss.
//!
//! Facts are keyed on a file's bytes. An evaluation holds the fingerprint of all that it depended
//! on, which the analysis checks. No file's size or time is ever believed.

mod file;
pub mod prune;
pub mod receipt;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak};

use agentsmap_analysis::{Detail, Dialect, Evaluation, Parsed};
use agentsmap_protocol::evaluation::Task;
use agentsmap_text::Text;
use file::Contents;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::workspace::user;

pub use prune::prune;

pub struct Cache {
    path: Option<PathBuf>,
    /// As loaded. Emptied by the first save, after which the database holds all of it.
    stored: RwLock<Contents>,
    /// The database keeps alive exactly the facts that are current.
    facts: Mutex<FxHashMap<u128, Weak<Parsed>>>,
    has_news: AtomicBool,
}

impl Cache {
    pub fn open(root: &Path) -> Self {
        let path = project_file(root);
        let stored = RwLock::new(path.as_deref().and_then(Contents::load).unwrap_or_default());
        Self { path, stored, facts: Mutex::default(), has_news: AtomicBool::new(false) }
    }

    pub fn parse(&self, text: &Text, dialect: Dialect, detail: Detail) -> Arc<Parsed> {
        let key = key(&(text.digest(), text.as_str().len(), dialect, detail));
        let parsed = self.get(key, |bytes| postcard::from_bytes(bytes).ok()).unwrap_or_else(|| {
            self.note_news();
            Parsed::read(text.as_str(), dialect, detail)
        });
        // Files with equal bytes share their facts.
        let mut facts = self.facts.lock().unwrap_or_else(PoisonError::into_inner);
        if facts.len() == facts.capacity() {
            facts.retain(|_, facts| facts.strong_count() > 0);
        }
        let known = facts.entry(key).or_default();
        known.upgrade().unwrap_or_else(|| {
            let parsed = Arc::new(parsed);
            *known = Arc::downgrade(&parsed);
            parsed
        })
    }

    pub fn evaluation(&self, file: &Path, task: Task) -> Option<Arc<Evaluation>> {
        self.get(key(&(file, task)), |bytes| serde_json::from_slice(bytes).ok())
    }

    pub fn note_news(&self) {
        self.has_news.store(true, Ordering::Relaxed);
    }

    pub fn has_news(&self) -> bool {
        self.has_news.load(Ordering::Relaxed)
    }

    /// Replaces the file with the current facts and `evaluations`, so that nothing old piles up.
    pub fn save<'a>(&self, evaluations: impl Iterator<Item = (&'a Path, Task, &'a Evaluation)>) {
        let Some(path) =
            self.path.as_ref().filter(|_| self.has_news.swap(false, Ordering::Relaxed))
        else {
            return;
        };
        let old = std::mem::take(&mut *self.stored.write().unwrap_or_else(PoisonError::into_inner));
        let mut new = Contents::default();
        for (key, facts) in self.facts.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            match (facts.upgrade(), old.get(*key)) {
                (None, _) => {}
                (Some(_), Some(bytes)) => new.add(*key, bytes),
                (Some(facts), None) => {
                    new.add(*key, &postcard::to_stdvec(&facts).unwrap_or_default())
                }
            }
        }
        for (file, task, evaluation) in evaluations {
            new.add(key(&(file, task)), &serde_json::to_vec(evaluation).unwrap_or_default());
        }
        new.store(path).ok();
    }

    fn get<T>(&self, key: u128, decode: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        decode(self.stored.read().unwrap_or_else(PoisonError::into_inner).get(key)?)
    }
}

fn project_file(root: &Path) -> Option<PathBuf> {
    Some(user::cache_folder().ok()?.join("projects").join(user::key(root)))
}

fn key(parts: &impl Serialize) -> u128 {
    xxhash_rust::xxh3::xxh3_128(&postcard::to_stdvec(parts).unwrap_or_default())
}
