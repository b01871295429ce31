//! The thread that owns every worker, and the spares that it keeps.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use agentsmap_protocol::evaluation::{Environment, Reply, Request};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use crate::Bun;
use crate::batch::{Batch, OnReply, Open};
use crate::launcher::{Launcher, Start};
use crate::worker::Worker;

/// A new spare waits this long, so that it does not compete with the reply of the last one.
const SPARE_DELAY: Duration = Duration::from_millis(100);

/// Evaluates modules in the background. Dropping it kills its workers, and nothing more is replied.
pub struct Pool {
    commands: mpsc::UnboundedSender<Command>,
    submissions: Mutex<Vec<Weak<Open>>>,
    thread: Option<JoinHandle<()>>,
}

enum Command {
    Submit(Environment, Vec<(u64, Request)>, Arc<Open>),
    KeepWarm(Environment),
    Stop,
}

impl Pool {
    /// `on_reply` is called on the pool's thread. An `Err` means that Bun itself could not run, and
    /// gives the cause and the fix. No process starts before there is work.
    pub fn new(
        bun: Bun,
        on_reply: impl Fn(u64, Result<Reply, String>) + Send + Sync + 'static,
    ) -> io::Result<Pool> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (commands, inbox) = mpsc::unbounded_channel();
        // Bun's `--no-orphans` ends a worker with the thread that started it, so one thread lasts.
        let thread = thread::Builder::new().name("evaluator".into()).spawn(move || {
            runtime.block_on(serve(inbox, Arc::new(Launcher::new(bun)), Arc::new(on_reply)));
        })?;
        Ok(Pool { commands, submissions: Mutex::default(), thread: Some(thread) })
    }

    /// Never blocks. Each id gets exactly one reply, as soon as it is known, unless it is cancelled.
    pub fn submit(&self, environment: &Environment, requests: Vec<(u64, Request)>) {
        if !requests.is_empty() {
            let open = Arc::new(Open::new(requests.iter().map(|(id, _)| *id).collect()));
            self.submissions().push(Arc::downgrade(&open));
            let _ = self.commands.send(Command::Submit(environment.clone(), requests, open));
        }
    }

    /// Never blocks. These ids get no reply, unless `on_reply` is already being called for one. No
    /// new worker is given them, and a worker is killed once it is on one. Unknown ids are ignored.
    pub fn cancel(&self, ids: Vec<u64>) {
        for open in self.submissions().iter().filter_map(Weak::upgrade) {
            open.send_modify(|open| {
                for id in &ids {
                    open.remove(id);
                }
            });
        }
    }

    /// From now on, keeps a worker with Zod loaded waiting for this root's next batch.
    pub fn keep_warm(&self, environment: &Environment) {
        let _ = self.commands.send(Command::KeepWarm(environment.clone()));
    }

    /// Returns the submissions that are still being worked on.
    fn submissions(&self) -> MutexGuard<'_, Vec<Weak<Open>>> {
        let mut submissions = self.submissions.lock().unwrap_or_else(PoisonError::into_inner);
        submissions.retain(|open| open.strong_count() > 0);
        submissions
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let _ = self.commands.send(Command::Stop);
        // `on_reply` may hold the last reference to the pool, and a thread cannot join itself.
        if let Some(thread) = self.thread.take()
            && thread.thread().id() != thread::current().id()
        {
            let _ = thread.join();
        }
    }
}

/// When this returns, the runtime drops its tasks, which kills their workers.
async fn serve(
    mut inbox: mpsc::UnboundedReceiver<Command>,
    launcher: Arc<Launcher>,
    on_reply: OnReply,
) {
    let mut spares: HashMap<PathBuf, Spare> = HashMap::new();
    loop {
        let due = spares.values().filter_map(|spare| spare.due).min();
        let command = tokio::select! {
            command = inbox.recv() => command,
            () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {
                for spare in spares.values_mut().filter(|spare| spare.due == due) {
                    spare.due = None;
                    // If Bun cannot start, the next batch finds that out and says so.
                    spare.worker = launcher.launch(&spare.environment, Start::Warm).ok();
                }
                continue;
            }
        };
        match command {
            Some(Command::Submit(environment, requests, open)) => {
                let worker = spares.get_mut(&environment.root).and_then(|spare| {
                    let old = std::mem::replace(spare, Spare::wanted(environment.clone()));
                    old.worker.filter(|_| old.environment == environment)
                });
                let batch = Batch::new(environment, launcher.clone(), on_reply.clone(), open);
                tokio::spawn(batch.run(requests.into(), worker, 0));
            }
            Some(Command::KeepWarm(environment)) => {
                let current = spares.get(&environment.root).map(|spare| &spare.environment);
                if current != Some(&environment) {
                    spares.insert(environment.root.clone(), Spare::wanted(environment));
                }
            }
            Some(Command::Stop) | None => return,
        }
    }
}

struct Spare {
    environment: Environment,
    worker: Option<Worker>,
    /// When to start the worker.
    due: Option<Instant>,
}

impl Spare {
    fn wanted(environment: Environment) -> Spare {
        Spare { environment, worker: None, due: Some(Instant::now() + SPARE_DELAY) }
    }
}
