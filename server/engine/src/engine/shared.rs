//! One engine for several clients, each on its own thread. They change it in turn, and read it side
//! by side, on snapshots. A front that runs by itself is the only member of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use agentsmap_analysis::Database;
use parking_lot::{Mutex, MutexGuard, RwLock};

use super::buffers::Buffers;
use super::interrupt::Interrupt;
use super::live::{Live, Pass, Progress};
use super::runner::Wake;
use super::snapshot::Snapshot;
use super::state::Options;
use super::terms::{Freshness, Terms, Unanswered};

pub struct Shared {
    live: Mutex<Live>,
    /// These have a lock of their own, since other threads wake members while the engine is in use.
    seats: Arc<Mutex<BTreeMap<u64, Seat>>>,
    /// Each snapshot is read under this lock.
    readers: RwLock<()>,
    turn_began: Mutex<Option<Instant>>,
}

struct Seat {
    runs_modules: bool,
    /// Ends the member's wait for modules or for history.
    nudge: SyncSender<()>,
    follower: Option<Follower>,
}

struct Follower {
    wake: Wake,
    /// The passes that it has not heard of yet, as one.
    news: Option<Pass>,
}

/// One client's access to the engine.
pub struct Member {
    shared: Arc<Shared>,
    id: u64,
    nudges: Receiver<()>,
}

/// One member's sole use of the engine, to change it or to take a snapshot.
struct Turn<'a> {
    live: MutexGuard<'a, Live>,
    member: &'a Member,
}

impl Shared {
    pub fn open(root: &Path, options: &Options) -> Arc<Self> {
        let seats = Arc::<Mutex<BTreeMap<u64, Seat>>>::default();
        let to_wake = seats.clone();
        let wake = Arc::new(move || to_wake.lock().values().for_each(Seat::wake));
        let live = Mutex::new(Live::open(root, options, wake));
        Arc::new(Self { live, seats, readers: RwLock::default(), turn_began: Mutex::default() })
    }

    /// Modules run for as long as any member allows it.
    pub fn join(self: &Arc<Self>, runs_modules: bool) -> Member {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        let id = LAST_ID.fetch_add(1, Ordering::Relaxed) + 1;
        let (nudge, nudges) = mpsc::sync_channel(1);
        self.seats.lock().insert(id, Seat { runs_modules, nudge, follower: None });
        Member { shared: self.clone(), id, nudges }
    }

    /// How long the current turn has lasted.
    pub fn busy_for(&self) -> Duration {
        self.turn_began.lock().map_or(Duration::ZERO, |began| began.elapsed())
    }

    /// Saves the cache and ends Bun, unless a turn lasts longer than `patience`.
    pub fn rest(&self, patience: Duration) {
        if let Some(mut live) = self.live.try_lock_for(patience) {
            live.rest();
        }
    }
}

impl Member {
    /// Runs `answer` on a snapshot, and again whenever a change cancels that.
    pub fn ask<T>(
        &self,
        terms: &Terms,
        interrupt: &Interrupt,
        answer: impl Fn(&Snapshot) -> T,
    ) -> Result<T, Unanswered> {
        let deadline = terms.patience.map(|patience| Instant::now() + patience);
        let is_followed = terms.freshness == Freshness::Followed;
        if matches!(terms.freshness, Freshness::Exact | Freshness::Prompt) {
            let mut turn = self.turn_for(&Buffers::new());
            turn.catch_up(None);
            if turn.engine.db.expire_failures(terms.freshness == Freshness::Prompt) {
                turn.request_pass();
            }
        }
        let buffers = if is_followed { &terms.buffers } else { &Buffers::new() };
        while !interrupt.is_raised() {
            let mut turn = self.turn_for(buffers);
            if is_followed {
                turn.show_buffers(buffers);
            } else if !turn.try_to_settle().map_err(Unanswered::Failed)? {
                drop(turn);
                self.wait(deadline, interrupt)?;
                continue;
            }
            let (snapshot, overlay) = (turn.engine.snapshot(), turn.engine.overlay.clone());
            let (history_seen, reading) =
                (turn.engine.history_progress(), self.shared.readers.read());
            drop(turn);
            let work = || Database::unless_cancelled(|| answer(&snapshot));
            let outcome = interrupt.during(snapshot.canceller(), work);
            drop((snapshot, reading));
            match outcome {
                Some(_) if !is_followed && overlay.history.is_busy() => {
                    self.wait(deadline, interrupt)?;
                }
                Some(answer) if is_followed || overlay.history.progress() == history_seen => {
                    return Ok(answer);
                }
                _ => {}
            }
        }
        Err(Unanswered::Interrupted)
    }

    /// Reads `paths` again, or everything, and has a pass made.
    pub fn refresh(&self, paths: Option<&BTreeSet<PathBuf>>) {
        let mut turn = self.turn();
        turn.catch_up(paths);
        turn.request_pass();
    }

    /// Takes in what has happened. From the first call on, `wake` is called, from any thread, when
    /// there may be more.
    pub fn advance(&self, wake: &Wake) -> Progress {
        let mut turn = self.turn();
        let is_new = self.with_seat(|seat| {
            let is_new = seat.follower.is_none();
            seat.follower.get_or_insert_with(|| Follower { wake: wake.clone(), news: None });
            is_new
        });
        if is_new == Some(true) {
            turn.catch_up(None);
            turn.request_pass();
        }
        if let Some(pass) = turn.advance() {
            for (id, seat) in self.shared.seats.lock().iter_mut() {
                seat.follower.iter_mut().for_each(|it| it.news.get_or_insert_default().add(&pass));
                if *id != self.id {
                    seat.wake();
                }
            }
        }
        Progress {
            pass: self.with_seat(|seat| seat.follower.as_mut()?.news.take()).flatten(),
            next_look: turn.deadline().map(|at| at.saturating_duration_since(Instant::now())),
            is_running_modules: !turn.engine.runner.is_idle(),
            failure: turn.engine.runner.failure().map(str::to_owned),
        }
    }

    /// Whether this engine answers as the member's own would, with the Bun that has this identity.
    pub fn stands_in_for(&self, runtime: &str) -> bool {
        let turn = self.turn();
        match self.with_seat(|seat| seat.runs_modules) {
            Some(true) => turn.engine.has_runtime(runtime),
            _ => !turn.engine.db.runs_modules(),
        }
    }

    /// Uses the time between two questions to make the next one quick.
    pub fn prepare(&self) {
        self.turn().prepare();
    }

    /// Saves the cache, and ends Bun and the watches.
    pub fn rest(&self) {
        self.turn().rest();
    }

    fn wait(&self, deadline: Option<Instant>, interrupt: &Interrupt) -> Result<(), Unanswered> {
        let _span = tracing::info_span!("evaluate").entered();
        let nudge = self.with_seat(|seat| seat.nudge.clone());
        let cancel = move || _ = nudge.as_ref().map(|it| it.try_send(()));
        let time_left =
            deadline.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
        interrupt.during(cancel, || self.nudges.recv_timeout(time_left)).or(Err(Unanswered::Late))
    }

    /// Other members' questions are let finish before their unsaved text makes way for `buffers`. If
    /// that cancelled them, two clients could cancel each other for ever.
    fn turn_for(&self, buffers: &Buffers) -> Turn<'_> {
        let turn = self.turn();
        if !turn.engine.overlay.holds(buffers) {
            drop(self.shared.readers.write());
        }
        turn
    }

    fn turn(&self) -> Turn<'_> {
        let mut live = self.shared.live.lock();
        *self.shared.turn_began.lock() = Some(Instant::now());
        let runs_modules = self.shared.seats.lock().values().any(|seat| seat.runs_modules);
        live.allow_modules(runs_modules);
        Turn { live, member: self }
    }

    fn with_seat<T>(&self, change: impl FnOnce(&mut Seat) -> T) -> Option<T> {
        self.shared.seats.lock().get_mut(&self.id).map(change)
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        let seat = self.shared.seats.lock().remove(&self.id);
        if seat.is_some_and(|seat| seat.follower.is_some()) && !std::thread::panicking() {
            let mut live = self.shared.live.lock();
            let seats = self.shared.seats.lock();
            let is_followed = seats.values().any(|seat| seat.follower.is_some());
            // A member that waits for a module must send it out again.
            seats.values().for_each(Seat::wake);
            drop(seats);
            if !is_followed {
                live.rest();
            }
        }
    }
}

impl Seat {
    fn wake(&self) {
        self.nudge.try_send(()).ok();
        self.follower.iter().for_each(|follower| (follower.wake)());
    }
}

impl Deref for Turn<'_> {
    type Target = Live;

    fn deref(&self) -> &Live {
        &self.live
    }
}

impl DerefMut for Turn<'_> {
    fn deref_mut(&mut self) -> &mut Live {
        &mut self.live
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let shared = &self.member.shared;
        *shared.turn_began.lock() = None;
        if self.live.is_pass_requested() {
            shared
                .seats
                .lock()
                .values()
                .filter_map(|it| it.follower.as_ref())
                .for_each(|it| (it.wake)());
        }
    }
}
