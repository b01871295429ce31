//! Remembers history's answers, and works them out on another thread for a front that cannot wait.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use agentsmap_analysis::history::{Answer, Head, Question, Subject};
use rustc_hash::FxHashMap;

use super::definitions::Definitions;
use super::dependencies::dependencies;
use super::objects::Objects;
use super::removal::removal;

type Job = (PathBuf, Head, Question);

#[derive(Default)]
pub struct Answers {
    shared: Arc<Shared>,
    background: OnceLock<Sender<Job>>,
}

#[derive(Default)]
struct Shared {
    known: Mutex<FxHashMap<Question, Known>>,
    reader: Mutex<Reader>,
    progress: AtomicU64,
    /// The questions whose answers `progress` does not count yet.
    open: AtomicU64,
}

struct Known {
    /// The head that the question was last asked for.
    head: Head,
    answer: Answer,
}

#[derive(Default)]
struct Reader {
    /// The object store is opened again for each head, so that it sees new packs.
    objects: Option<(Head, Objects)>,
    definitions: Definitions,
}

impl Answers {
    pub fn ask(&self, top: &Path, head: &Head, question: &Question) -> Answer {
        let mut known = lock(&self.shared.known);
        let last = match known.get(question) {
            Some(known) if known.head == *head => return known.answer.clone(),
            last => last.map(|last| last.answer.clone()).unwrap_or_default(),
        };
        let job = (top.to_path_buf(), head.clone(), question.clone());
        // The last answer stands in meanwhile, so that a commit makes no finding flicker.
        let send = |background: &Sender<Job>| {
            self.shared.open.fetch_add(1, Ordering::SeqCst);
            background.send(job.clone()).is_ok()
        };
        let answer = match self.background.get().is_some_and(send) {
            true => Answer { is_pending: true, ..last },
            false => self.shared.work_out(&job).unwrap_or_default(),
        };
        known.insert(job.2, Known { head: job.1, answer: answer.clone() });
        answer
    }

    pub fn progress(&self) -> u64 {
        self.shared.progress.load(Ordering::SeqCst)
    }

    pub fn is_busy(&self) -> bool {
        self.shared.open.load(Ordering::SeqCst) > 0
    }

    /// From now on a new question is pending at first, and `wake` is called when answers have come.
    pub fn defer(&self, wake: Arc<dyn Fn() + Send + Sync>) {
        let (sender, jobs) = mpsc::channel::<Job>();
        let shared = self.shared.clone();
        let work = move || {
            while let Ok(first) = jobs.recv() {
                let mut done = 0;
                for job in [first].into_iter().chain(jobs.try_iter()) {
                    done += 1;
                    // Someone may be waiting for all answers, so not even a panic may leave one out.
                    let answer = catch_unwind(AssertUnwindSafe(|| shared.work_out(&job)));
                    let answer = answer.ok().flatten().unwrap_or_default();
                    let mut known = lock(&shared.known);
                    if let Some(known) = known.get_mut(&job.2).filter(|known| known.head == job.1) {
                        known.answer = answer;
                    }
                }
                // The next questions may be hours away, and the packs take much memory.
                lock(&shared.reader).objects = None;
                shared.progress.fetch_add(1, Ordering::SeqCst);
                shared.open.fetch_sub(done, Ordering::SeqCst);
                wake();
            }
        };
        if thread::Builder::new().name("history".to_owned()).spawn(work).is_ok() {
            self.background.set(sender).ok();
        }
    }
}

impl Shared {
    fn work_out(&self, (top, head, question): &Job) -> Option<Answer> {
        let _span = tracing::info_span!("history", subject = ?question.subject).entered();
        let Reader { objects, definitions } = &mut *lock(&self.reader);
        if objects.as_ref().is_none_or(|(opened_at, _)| opened_at != head) {
            *objects = Some((head.clone(), Objects::open(top)?));
        }
        let (objects, mut answer) = (&mut objects.as_mut()?.1, Answer::default());
        if question.subject == Subject::Dependencies {
            answer.dependencies = dependencies(objects, definitions, head, question)?;
        } else {
            answer.removal = removal(objects, definitions, head, question);
        }
        Some(answer)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
