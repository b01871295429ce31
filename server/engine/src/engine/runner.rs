//! Keeps track of the modules that are out with Bun.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use agentsmap_analysis::{Answer, Database, Mode, Wanted};
use agentsmap_evaluator::{Bun, NO_EVAL_ADVICE, Pool};
use agentsmap_protocol::RelativePath;
use agentsmap_protocol::evaluation::{Environment, Reply, Request, Task};
use rustc_hash::FxHashMap;

/// Tells the engine's thread, from any other, that there is something to take in.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

const NO_BUN: &str = "Bun is needed to run this app's config, agents, tools and jobs, and was not \
    found. Install it (https://bun.sh, or `npm install bun`), or set AGENTSMAP_BUN to its path";

/// A reply is dropped if a file changed while its module ran. After this many drops in a row, the
/// run fails.
const MAX_DROPS: u32 = 5;

type Delivery = (u64, Result<Reply, String>);
type Key = (PathBuf, Task);

pub(super) struct Runner {
    wake: Wake,
    /// A module gets no more time than this, whatever the settings allow.
    time_limit: Option<Duration>,
    bun: Option<(Bun, String)>,
    pool: Option<Pool>,
    sender: Sender<Delivery>,
    receiver: Receiver<Delivery>,
    received: Vec<Delivery>,
    last_id: u64,
    running: FxHashMap<u64, Job>,
    ids: FxHashMap<Key, u64>,
    drops: FxHashMap<Key, u32>,
    /// When a module was last sent out or came back.
    progress: Instant,
    /// Why nothing can run, until something changes.
    failure: Option<String>,
}

struct Job {
    wanted: Wanted,
    /// Hash of the module's source and imports. Only an engine that keeps running computes it.
    sources: Option<u64>,
}

impl Runner {
    pub fn new(wake: Wake, time_limit: Option<Duration>) -> Self {
        let (sender, receiver) = mpsc::channel();
        Self {
            wake,
            time_limit,
            bun: None,
            pool: None,
            sender,
            receiver,
            received: Vec::new(),
            last_id: 0,
            running: FxHashMap::default(),
            ids: FxHashMap::default(),
            drops: FxHashMap::default(),
            progress: Instant::now(),
            failure: None,
        }
    }

    /// A missing Bun is a failure only once there is something to run.
    pub fn start(&mut self, db: &Database) -> Mode {
        let bun = Bun::find_with_apps(db.root(), &db.app_folders());
        let runtime = bun.as_ref().map(Bun::identity).unwrap_or_default();
        if self.bun.as_ref().is_none_or(|(_, known)| *known != runtime) {
            self.stop();
            self.bun = bun.map(|bun| (bun, runtime.clone()));
        }
        self.failure = None;
        Mode::Evaluated { runtime }
    }

    pub fn stop(&mut self) -> Mode {
        (self.pool, self.failure) = (None, None);
        self.running.clear();
        self.ids.clear();
        Mode::Static
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    pub fn is_running_hooks(&self) -> bool {
        self.ids.keys().any(|(_, task)| *task == Task::Transform)
    }

    pub fn last_progress(&self) -> Instant {
        self.progress
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// Sends out each of `wanted` that is not out already.
    pub fn dispatch(&mut self, wanted: &[Wanted]) {
        if self.failure.is_some() {
            return;
        }
        for group in wanted.chunk_by(|a, b| a.environment.root == b.environment.root) {
            let batch: Vec<(u64, Request)> =
                group.iter().filter_map(|one| self.register(one)).collect();
            if !batch.is_empty() {
                let mut environment = group[0].environment.clone();
                if let Some(limit) = self.time_limit {
                    environment.timeout_ms = environment.timeout_ms.min(limit.as_millis() as u64);
                }
                match self.pool() {
                    Ok(pool) => pool.submit(&environment, batch),
                    Err(cause) => return self.fail(cause),
                }
            }
        }
    }

    /// Whether it is worth taking in the replies so far: all have come, or a config's, which may call
    /// for others. Each taking makes every query check itself again.
    pub fn has_enough_replies(&mut self) -> bool {
        self.received.extend(self.receiver.try_iter());
        let jobs = self.received.iter().filter_map(|(id, it)| Some((self.running.get(id)?, it)));
        let is_decisive = |(job, reply): (&Job, &Result<Reply, String>)| {
            reply.is_err() || job.wanted.request.task == Task::Config
        };
        jobs.clone().count() == self.running.len() || jobs.into_iter().any(is_decisive)
    }

    /// Gives the database each reply that has come. True if there was one.
    pub fn collect(&mut self, db: &mut Database) -> bool {
        self.received.extend(self.receiver.try_iter());
        let has_replies = !self.received.is_empty();
        let (mut answers, mut tries) = (Vec::new(), Vec::new());
        for (id, reply) in std::mem::take(&mut self.received) {
            let Some(Job { wanted, .. }) = self.running.remove(&id) else { continue };
            let key = key(&wanted);
            self.ids.remove(&key);
            self.note_progress(&key);
            let drops = self.drops.remove(&key).unwrap_or(0);
            match reply {
                Ok(reply) => {
                    answers.push(Answer { wanted, reply, is_retry: drops > 0 });
                    tries.push((key, drops + 1));
                }
                Err(cause) => self.fail(cause),
            }
        }
        for (_, (key, drops)) in
            db.accept(answers).into_iter().zip(tries).filter(|(is_accepted, _)| !is_accepted)
        {
            if drops > MAX_DROPS {
                self.fail(format!(
                    "{} or one of its imports changes each time that it runs. Stop what writes \
                     it{NO_EVAL_ADVICE}",
                    RelativePath::between(db.root(), &key.0)
                ));
            }
            self.drops.insert(key, drops);
        }
        has_replies
    }

    /// Notes what each running module looks like, for [`Self::reconsider`].
    pub fn remember_sources(&mut self, db: &Database) {
        for job in self.running.values_mut().filter(|job| job.sources.is_none()) {
            job.sources = Some(db.sources_digest(&job.wanted.request.file));
        }
    }

    /// Gives up on each module that was edited while it ran, since the old one may never finish.
    pub fn reconsider(&mut self, db: &Database) {
        self.drops.clear();
        let is_outdated = |job: &Job| {
            job.sources.is_some_and(|then| then != db.sources_digest(&job.wanted.request.file))
        };
        let outdated = self.running.iter().filter(|(_, job)| is_outdated(job));
        self.cancel(outdated.map(|(id, _)| *id).collect());
    }

    /// Keeps a pre-warmed worker waiting for the next save.
    pub fn keep_warm(&mut self, environment: &Environment) {
        if let Ok(pool) = self.pool() {
            pool.keep_warm(environment);
        }
    }

    fn register(&mut self, wanted: &Wanted) -> Option<(u64, Request)> {
        let key = key(wanted);
        match self.ids.get(&key) {
            Some(id) if self.running[id].wanted == *wanted => return None,
            Some(id) => self.cancel(vec![*id]),
            None => {}
        }
        self.last_id += 1;
        self.note_progress(&key);
        self.ids.insert(key, self.last_id);
        self.running.insert(self.last_id, Job { wanted: wanted.clone(), sources: None });
        Some((self.last_id, wanted.request.clone()))
    }

    fn note_progress(&mut self, (_, task): &Key) {
        if *task != Task::Transform {
            self.progress = Instant::now();
        }
    }

    fn cancel(&mut self, ids: Vec<u64>) {
        for job in ids.iter().filter_map(|id| self.running.remove(id)) {
            self.ids.remove(&key(&job.wanted));
        }
        if let Some(pool) = self.pool.as_ref().filter(|_| !ids.is_empty()) {
            pool.cancel(ids);
        }
    }

    fn fail(&mut self, cause: String) {
        self.cancel(self.running.keys().copied().collect());
        self.failure = Some(cause);
    }

    fn pool(&mut self) -> Result<&Pool, String> {
        let pool = match self.pool.take() {
            Some(pool) => pool,
            None => {
                let (bun, _) =
                    self.bun.clone().ok_or_else(|| format!("{NO_BUN}{NO_EVAL_ADVICE}"))?;
                let (sender, wake) = (self.sender.clone(), self.wake.clone());
                let on_reply = move |id: u64, reply: Result<Reply, String>| {
                    sender.send((id, reply)).ok();
                    wake();
                };
                Pool::new(bun, on_reply)
                    .map_err(|error| format!("cannot start a thread: {error}"))?
            }
        };
        Ok(self.pool.insert(pool))
    }
}

fn key(wanted: &Wanted) -> Key {
    (wanted.request.file.clone(), wanted.request.task)
}
