//! What earlier runs learnt of each file. It is disposable: any trouble is a miss.
//!
//! A file's stamp leads to the hash of its bytes, and that to its words and facts, so a run reads only
//! the files that changed. An evaluation holds the fingerprint of all that it depended on, which the
//! analysis checks. A monorepo's root and its apps share one cache.

mod file;
pub mod prune;
pub mod receipt;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use agentsmap_analysis::Evaluation;
use agentsmap_analysis::history::{Answer, Head, Question};
use agentsmap_protocol::evaluation::Task;
use agentsmap_text::{Summary, Text};
use file::Contents;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128, xxh3_128_with_seed};

use crate::workspace::user;

pub use prune::prune;

/// A long analysis saves this often, so that one which is cut short is not lost.
const CHECKPOINT: Duration = Duration::from_millis(1500);
/// What is waiting to be saved takes no more memory than this.
const MAX_UNSAVED: usize = 16 << 20;
/// The file is written anew once it has grown by its first size and this much more.
const SLACK: usize = 4 << 20;

pub struct Cache {
    path: Option<PathBuf>,
    /// The file as it was at the start.
    stored: Contents,
    /// The keys that this run has read or written, which outlast any others.
    used: Mutex<FxHashSet<u128>>,
    news: Mutex<News>,
}

struct News {
    unsaved: Contents,
    since: Instant,
    /// The size at which the file is written anew. It is 0 if the file is missing or damaged.
    limit: usize,
    /// A hash of each module's result, as it was last saved.
    evaluations: FxHashMap<u128, u64>,
    /// A module has run since the last save.
    has_results: bool,
}

impl Cache {
    /// `top` is the project's outermost folder.
    pub fn open(top: &Path) -> Self {
        let path = project_file(top);
        let stored = path.as_deref().map(Contents::load).unwrap_or_default();
        let news = Mutex::new(News {
            unsaved: Contents::default(),
            since: Instant::now(),
            limit: if stored.is_sound { stored.first_part * 2 + SLACK } else { 0 },
            evaluations: FxHashMap::default(),
            has_results: false,
        });
        Self { path, stored, used: Mutex::default(), news }
    }

    /// What the file at `path` held when it last had this stamp.
    pub fn summary(&self, path: &Path, stamp: u64) -> Option<Summary> {
        let (then, summary): (u64, Summary) =
            postcard::from_bytes(self.get(path_key(path))?).ok()?;
        (then == stamp).then_some(summary)
    }

    pub fn keep_summary(&self, path: &Path, stamp: u64, summary: Summary) {
        self.put(path_key(path), &postcard::to_stdvec(&(stamp, summary)).unwrap_or_default());
    }

    /// The result of `job` for a text with the same bytes.
    pub fn result(&self, text: &Text, job: &str) -> Option<&[u8]> {
        self.get(text_key(text, job))
    }

    pub fn keep_result(&self, text: &Text, job: &str, result: &[u8]) {
        if !text.is_torn() {
            self.put(text_key(text, job), result);
        }
    }

    pub fn evaluation(&self, file: &Path, task: Task) -> Option<Evaluation> {
        serde_json::from_slice(self.get(evaluation_key(file, task))?).ok()
    }

    pub fn history(
        &self,
        head: &Head,
        question: &Question,
        ask: impl FnOnce() -> Answer,
    ) -> Answer {
        let key = xxh3_128(format!("{head:?} {question:?}").as_bytes());
        let known = self.get(key).and_then(|bytes| postcard::from_bytes(bytes).ok());
        known.unwrap_or_else(|| {
            let answer = ask();
            if !answer.is_pending && !self.used.lock().contains(&key) {
                self.put(key, &postcard::to_stdvec(&answer).unwrap_or_default());
            }
            answer
        })
    }

    pub fn note_results(&self) {
        self.news.lock().has_results = true;
    }

    pub fn has_news(&self) -> bool {
        let news = self.news.lock();
        news.has_results || news.unsaved.size() > 0
    }

    pub fn save<'a>(&self, evaluations: impl Iterator<Item = (&'a Path, Task, &'a Evaluation)>) {
        if std::mem::take(&mut self.news.lock().has_results) {
            for (file, task, evaluation) in evaluations {
                let key = evaluation_key(file, task);
                let bytes = serde_json::to_vec(evaluation).unwrap_or_default();
                let last = self.news.lock().evaluations.insert(key, xxh3_64(&bytes));
                if last.or_else(|| self.get(key).map(xxh3_64)) != Some(xxh3_64(&bytes)) {
                    self.put(key, &bytes);
                }
            }
        }
        self.flush(&mut self.news.lock());
    }

    fn get(&self, key: u128) -> Option<&[u8]> {
        self.stored.get(key).inspect(|_| _ = self.used.lock().insert(key))
    }

    fn put(&self, key: u128, bytes: &[u8]) {
        self.used.lock().insert(key);
        let mut news = self.news.lock();
        if news.unsaved.size() == 0 {
            news.since = Instant::now();
        }
        news.unsaved.add(key, bytes);
        if news.unsaved.size() > MAX_UNSAVED || news.since.elapsed() > CHECKPOINT {
            self.flush(&mut news);
        }
    }

    fn flush(&self, news: &mut News) {
        let unsaved = std::mem::take(&mut news.unsaved);
        let Some(path) = self.path.as_deref().filter(|_| unsaved.size() > 0) else { return };
        let size = (news.limit > 0).then(|| unsaved.append_to(path).ok()).flatten();
        if size.is_none_or(|size| size > news.limit as u64) {
            news.limit = self.write_anew(path, &unsaved) * 2 + SLACK;
        }
    }

    /// Keeps what this run uses, and then the newest of the rest, which may be another app's or another
    /// branch's. Returns the file's size.
    fn write_anew(&self, path: &Path, unsaved: &Contents) -> usize {
        let (old, mut new) = (Contents::load(path), Contents::default());
        let used = std::mem::take(&mut *self.used.lock());
        let all =
            || old.entries().filter(|it| unsaved.get(it.0).is_none()).chain(unsaved.entries());
        let needed: usize = all().filter(|it| used.contains(&it.0)).map(|it| it.1.len()).sum();
        let mut room = old.first_part.saturating_sub(needed).max(needed / 4).max(SLACK / 2);
        let mut is_kept = |(key, bytes): &(u128, &[u8])| {
            used.contains(key)
                || room.checked_sub(bytes.len() + 20).map(|rest| room = rest).is_some()
        };
        let kept: Vec<_> = all().rev().filter(|it| is_kept(it)).collect();
        kept.into_iter().rev().for_each(|(key, bytes)| new.add(key, bytes));
        new.store(path).ok();
        new.size()
    }
}

fn project_file(root: &Path) -> Option<PathBuf> {
    Some(user::cache_folder().ok()?.join("projects").join(user::key(root)))
}

fn path_key(path: &Path) -> u128 {
    xxh3_128(path.as_os_str().as_encoded_bytes())
}

fn text_key(text: &Text, job: &str) -> u128 {
    xxh3_128_with_seed(job.as_bytes(), text.digest()) ^ text.size() as u128
}

fn evaluation_key(file: &Path, task: Task) -> u128 {
    xxh3_128_with_seed(file.as_os_str().as_encoded_bytes(), task as u64 + 1)
}
