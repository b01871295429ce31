//! Gets each request of one submission its reply, from as few workers as keeps them independent.

use std::collections::{HashSet, VecDeque};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use agentsmap_protocol::evaluation::{Environment, Reply, Request};
use tokio::sync::{Semaphore, watch};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::launcher::{Launcher, Start};
use crate::worker::Worker;

pub type OnReply = Arc<dyn Fn(u64, Result<Reply, String>) + Send + Sync>;
/// The ids of one submission that are neither answered nor cancelled.
pub type Open = watch::Sender<HashSet<u64>>;
type Job = (u64, Request);

/// How long a module may hold up those behind it.
const PATIENCE: Duration = Duration::from_millis(300);
/// After this long a module is taken to hang, and no longer to be loading.
const HANG: Duration = Duration::from_secs(1);
/// How many modules are run again alone at one time.
const LONE_WORKERS: usize = 4;

pub struct Batch {
    environment: Environment,
    launcher: Arc<Launcher>,
    on_reply: OnReply,
    open: Arc<Open>,
    lone_workers: Semaphore,
}

impl Batch {
    pub fn new(
        environment: Environment,
        launcher: Arc<Launcher>,
        on_reply: OnReply,
        open: Arc<Open>,
    ) -> Arc<Batch> {
        let lone_workers = Semaphore::new(LONE_WORKERS);
        Arc::new(Batch { environment, launcher, on_reply, open, lone_workers })
    }

    /// `stalls` counts the workers that are stuck ahead of this one. Dropping the future kills
    /// every worker that it started.
    pub fn run(
        self: Arc<Self>,
        mut jobs: VecDeque<Job>,
        mut spare: Option<Worker>,
        stalls: u32,
    ) -> Pin<Box<dyn Future<Output = ()> + Send>> {
        Box::pin(async move {
            let mut retries = JoinSet::new();
            loop {
                jobs.retain(|(id, _)| self.is_open(*id));
                if jobs.is_empty() {
                    break;
                }
                let relief = match self.start(&jobs, spare.take()).await {
                    Ok(worker) => self.drive(worker, &mut jobs, stalls, &mut retries).await,
                    Err(cause) => {
                        jobs.drain(..).for_each(|(id, _)| self.answer(id, Err(cause.clone())));
                        break;
                    }
                };
                if !relief.is_empty() {
                    relief.join_all().await;
                    break;
                }
            }
            retries.join_all().await;
        })
    }

    /// Takes jobs off the queue for as long as the worker is of use. Returns the task that has
    /// taken over the rest, if one has.
    async fn drive(
        self: &Arc<Self>,
        mut worker: Worker,
        jobs: &mut VecDeque<Job>,
        stalls: u32,
        retries: &mut JoinSet<()>,
    ) -> JoinSet<()> {
        let allowed = Duration::from_millis(self.environment.timeout_ms);
        let mut first = true;
        while let Some((id, request)) = jobs.pop_front() {
            // A timeout counts only for a worker's first module. Later ones are retried alone, so
            // they get less time here.
            let limit = if first { allowed } else { allowed.min(HANG.max(allowed / 4)) };
            let mut relief = JoinSet::new();
            let finish = {
                let mut finish = pin!(async {
                    tokio::select! {
                        biased;
                        () = self.closed(id) => None,
                        finish = worker.finish(&request, limit) => Some(finish),
                    }
                });
                match timeout(patience(stalls, allowed), &mut finish).await {
                    Ok(finish) => finish,
                    Err(_) => {
                        if !jobs.is_empty() {
                            relief.spawn(self.clone().run(jobs.clone(), None, stalls + 1));
                        }
                        finish.await
                    }
                }
            };
            // A worker cannot be told to skip a module, so a new one gets those behind it.
            let Some(finish) = finish else { return relief };
            if finish.doubtful && !first {
                retries.spawn(self.clone().run_alone((id, request)));
            } else {
                self.answer(id, Ok(finish.reply));
            }
            // A worker that was only slow to load a package goes on, unless its relief worker has
            // overtaken it.
            let overtaken = !relief.is_empty() && jobs.iter().any(|(id, _)| !self.is_open(*id));
            if overtaken || !finish.can_go_on {
                return relief;
            }
            first = false;
        }
        JoinSet::new()
    }

    async fn run_alone(self: Arc<Self>, job: Job) {
        let turn = self.lone_workers.acquire().await;
        let mut run = self.clone().run([job].into(), None, 0);
        if timeout(HANG, &mut run).await.is_err() {
            drop(turn);
            run.await;
        }
    }

    async fn start(&self, jobs: &VecDeque<Job>, spare: Option<Worker>) -> Result<Worker, String> {
        let requests: Vec<&Request> = jobs.iter().map(|(_, request)| request).collect();
        // A spare may have been killed while it waited.
        if let Some(mut spare) = spare
            && spare.begin(&self.environment, &requests).await.is_ok()
        {
            return Ok(spare);
        }
        let explain = |cause: String| self.launcher.explain(&cause);
        let mut worker = self.launcher.launch(&self.environment, Start::Cold)?;
        worker.begin(&self.environment, &requests).await.map_err(explain)?;
        Ok(worker)
    }

    /// Replies only once, although a stalled worker and its relief worker may both run the module.
    fn answer(&self, id: u64, reply: Result<Reply, String>) {
        if self.open.send_if_modified(|open| open.remove(&id)) {
            (self.on_reply)(id, reply);
        }
    }

    fn is_open(&self, id: u64) -> bool {
        self.open.borrow().contains(&id)
    }

    async fn closed(&self, id: u64) {
        let _ = self.open.subscribe().wait_for(|open| !open.contains(&id)).await;
    }
}

/// How long to wait before starting a relief worker. It grows with each stall, because more workers
/// slow a busy machine further. At most about eight stay alive.
fn patience(stalls: u32, allowed: Duration) -> Duration {
    match stalls {
        0..3 => PATIENCE * (stalls + 1),
        _ => HANG.max(allowed / 8),
    }
}
