//! What was parsed and evaluated in the last run. It is disposable: any trouble is a miss.
//!
//! Facts are keyed on a file's bytes. An evaluation holds the fingerprint of all that it depended
//! on, which the analysis checks. A monorepo's root and its apps share one file.

mod file;
pub mod prune;
pub mod receipt;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak};
use std::time::{Duration, Instant};

use agentsmap_analysis::history::{Answer, Head, Question, Removal};
use agentsmap_analysis::{Detail, Dialect, Evaluation, Parsed};
use agentsmap_protocol::evaluation::Task;
use agentsmap_text::Text;
use file::Contents;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::workspace::user;

pub use prune::prune;

/// A first analysis that takes this long saves as it goes, so that one which is cut short is not lost.
const FIRST_CHECKPOINT: Duration = Duration::from_millis(1500);
/// The key of the largest number of bytes that one run has had in use.
const PEAK: u128 = 0;
const MIN_ROOM: usize = 4 << 20;

pub struct Cache {
    path: Option<PathBuf>,
    /// As loaded, until a save that is not partial. The database then holds all that is in use.
    stored: RwLock<Contents>,
    /// The database keeps alive exactly the facts that are current.
    facts: Mutex<FxHashMap<u128, Weak<Parsed>>>,
    /// History's answers for the last commit that was asked about.
    answers: Mutex<(String, FxHashMap<u128, Option<Removal>>)>,
    has_news: AtomicBool,
    /// When to save what has been parsed so far, and the wait until then. `None` after the first full
    /// save.
    checkpoint: Mutex<Option<(Instant, Duration)>>,
}

impl Cache {
    /// `top` is the project's outermost folder.
    pub fn open(top: &Path) -> Self {
        let path = project_file(top);
        let stored = RwLock::new(path.as_deref().and_then(Contents::load).unwrap_or_default());
        let checkpoint = Mutex::new(Some((Instant::now(), FIRST_CHECKPOINT)));
        Self {
            path,
            stored,
            facts: Mutex::default(),
            answers: Mutex::default(),
            has_news: AtomicBool::new(false),
            checkpoint,
        }
    }

    pub fn parse(&self, text: &Text, dialect: Dialect, detail: Detail) -> Arc<Parsed> {
        let key = key(&(text.digest(), text.as_str().len(), dialect, detail));
        let parsed = self.get(key, |bytes| postcard::from_bytes(bytes).ok()).unwrap_or_else(|| {
            self.note_news();
            self.save_if_due();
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

    pub fn history(
        &self,
        head: &Head,
        question: &Question,
        ask: impl FnOnce() -> Answer,
    ) -> Answer {
        let key = key(&format!("{head:?} {question:?}"));
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let known = answers().1.get(&key).cloned();
        let known = known.or_else(|| self.get(key, |bytes| postcard::from_bytes(bytes).ok()));
        let is_new = known.is_none();
        let answer = known.map_or_else(ask, |removal| Answer { removal, is_pending: false });
        if !answer.is_pending {
            let (commit, kept) = &mut *answers();
            if std::mem::replace(commit, head.commit.clone()) != head.commit {
                kept.clear();
            }
            kept.insert(key, answer.removal.clone());
            self.has_news.fetch_or(is_new, Ordering::Relaxed);
        }
        answer
    }

    pub fn note_news(&self) {
        self.has_news.store(true, Ordering::Relaxed);
    }

    pub fn has_news(&self) -> bool {
        self.has_news.load(Ordering::Relaxed)
    }

    pub fn save<'a>(&self, evaluations: impl Iterator<Item = (&'a Path, Task, &'a Evaluation)>) {
        *self.checkpoint.lock().unwrap_or_else(PoisonError::into_inner) = None;
        if self.has_news.swap(false, Ordering::Relaxed) {
            self.store(evaluations);
            *self.stored.write().unwrap_or_else(PoisonError::into_inner) = Contents::default();
        }
    }

    fn save_if_due(&self) {
        let Ok(mut checkpoint) = self.checkpoint.try_lock() else { return };
        if let Some((_, wait)) = checkpoint.filter(|(since, wait)| since.elapsed() > *wait) {
            self.store(std::iter::empty());
            *checkpoint = Some((Instant::now(), wait * 2));
        }
    }

    /// Writes what is in use, then as much of the file's other entries as there is room for. Those may be
    /// another app's, or another branch's.
    fn store<'a>(&self, evaluations: impl Iterator<Item = (&'a Path, Task, &'a Evaluation)>) {
        let Some(path) = &self.path else { return };
        let (old, mut new) = (Contents::load(path).unwrap_or_default(), Contents::default());
        let facts = self.facts.lock().unwrap_or_else(PoisonError::into_inner).clone();
        for (key, facts) in facts {
            match (facts.upgrade(), old.get(key)) {
                (None, _) => {}
                (Some(_), Some(bytes)) => new.add(key, bytes),
                (Some(facts), None) => {
                    new.add(key, &postcard::to_stdvec(&facts).unwrap_or_default())
                }
            }
        }
        for (file, task, evaluation) in evaluations {
            new.add(key(&(file, task)), &serde_json::to_vec(evaluation).unwrap_or_default());
        }
        for (key, removal) in &self.answers.lock().unwrap_or_else(PoisonError::into_inner).1 {
            new.add(*key, &postcard::to_stdvec(removal).unwrap_or_default());
        }
        let old_peak = old.get(PEAK).and_then(|bytes| postcard::from_bytes(bytes).ok());
        let peak: usize = old_peak.unwrap_or(0).max(new.size());
        new.add(PEAK, &postcard::to_stdvec(&peak).unwrap_or_default());
        for (key, bytes) in old.entries() {
            if new.get(key).is_none() && new.size() < (peak + peak / 2).max(MIN_ROOM) {
                new.add(key, bytes);
            }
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
