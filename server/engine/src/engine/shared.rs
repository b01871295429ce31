//! One live engine for several clients, each on its own thread. They take turns, and each hears of
//! every pass. A front that runs by itself is the only member of its own.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use agentsmap_analysis::Output;
use anyhow::Result;
use parking_lot::{ArcMutexGuard, Mutex, RawMutex};

use super::live::Live;
use super::runner::Wake;
use super::state::Options;
use super::upkeep::Pass;

type MayWrite = Box<dyn Fn(&Output) -> bool + Send>;

pub struct Shared {
    root: PathBuf,
    state: Arc<Mutex<State>>,
    /// These have a lock of their own, since other threads call them while the engine is in use.
    wakes: Arc<Mutex<BTreeMap<u64, Wake>>>,
    turn_began: Mutex<Option<Instant>>,
}

struct State {
    live: Live,
    /// The members that follow the disk.
    followers: BTreeMap<u64, Follower>,
    last_user: u64,
}

struct Follower {
    may_write: MayWrite,
    /// The passes that it has not heard of yet, as one.
    news: Option<Pass>,
}

/// One client's access to the engine. Its first use begins a turn, which lasts until
/// [`Self::end_turn`].
pub struct Member {
    shared: Arc<Shared>,
    id: u64,
    turn: OnceCell<ArcMutexGuard<RawMutex, State>>,
}

impl Shared {
    pub fn open(root: &Path, options: &Options) -> Arc<Self> {
        let wakes = Arc::<Mutex<BTreeMap<u64, Wake>>>::default();
        let to_wake = wakes.clone();
        let live = Live::open(
            root,
            options,
            Arc::new(move || to_wake.lock().values().for_each(|it| it())),
        );
        let state = State { live, followers: BTreeMap::new(), last_user: 0 };
        let (root, state) = (root.to_path_buf(), Arc::new(Mutex::new(state)));
        Arc::new(Self { root, state, wakes, turn_began: Mutex::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// `wake` is called, from any thread, when there may be something to take in.
    pub fn join(self: &Arc<Self>, wake: Wake) -> Member {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        let id = LAST_ID.fetch_add(1, Ordering::Relaxed) + 1;
        self.wakes.lock().insert(id, wake);
        Member { shared: self.clone(), id, turn: OnceCell::new() }
    }

    /// How long the current turn has lasted.
    pub fn busy_for(&self) -> Duration {
        self.turn_began.lock().map_or(Duration::ZERO, |began| began.elapsed())
    }

    /// Saves the cache and ends Bun, unless a turn lasts longer than `patience`.
    pub fn close(&self, patience: Duration) {
        if let Some(mut state) = self.state.try_lock_for(patience) {
            state.live.rest();
            // No one may write once the process is about to end.
            std::mem::forget(state);
        }
    }
}

impl Member {
    pub fn live(&self) -> &Live {
        &self.begin_turn().live
    }

    pub fn live_mut(&mut self) -> &mut Live {
        &mut self.state().live
    }

    /// Lets the others in. The next use begins another turn.
    pub fn end_turn(&mut self) {
        if let Some(turn) = self.turn.take() {
            *self.shared.turn_began.lock() = None;
            ArcMutexGuard::unlock_fair(turn);
        }
    }

    pub fn is_followed(&self) -> bool {
        !self.begin_turn().followers.is_empty()
    }

    /// From now on, any member's pass also writes what `may_write` accepts.
    pub fn follow(&mut self, may_write: impl Fn(&Output) -> bool + Send + 'static) {
        let id = self.id;
        let followers = &mut self.state().followers;
        let news = followers.remove(&id).and_then(|follower| follower.news);
        followers.insert(id, Follower { may_write: Box::new(may_write), news });
    }

    /// Takes in what has happened. Returns the passes since the last call, whoever made them.
    pub fn advance(&mut self) -> Option<Pass> {
        let id = self.id;
        let State { live, followers, .. } = self.state();
        let pass = live.advance(|output| followers.values().any(|it| (it.may_write)(output)));
        for (pass, follower) in followers.values_mut().filter_map(|it| Some((pass.as_ref()?, it))) {
            follower.news.get_or_insert_default().add(pass);
        }
        let news = followers.get_mut(&id)?.news.take();
        if pass.is_some() {
            self.wake_others();
        }
        news
    }

    /// Waits until the engine reflects the disk as it is now, and all modules and history have
    /// answered. Others take their turns while `wait` runs, which returns false to give up.
    pub fn settle(&mut self, mut wait: impl FnMut() -> bool) -> Result<bool> {
        self.live_mut().catch_up();
        loop {
            let is_settled = self.live_mut().try_to_settle();
            if self.live().is_due() {
                self.wake_others();
            }
            if is_settled? {
                return Ok(true);
            }
            self.end_turn();
            if !wait() {
                return Ok(false);
            }
        }
    }

    fn wake_others(&self) {
        self.shared.wakes.lock().iter().filter(|(id, _)| **id != self.id).for_each(|(_, it)| it());
    }

    fn begin_turn(&self) -> &State {
        self.turn.get_or_init(|| {
            let mut state = self.shared.state.lock_arc();
            *self.shared.turn_began.lock() = Some(Instant::now());
            // An editor's unsaved text stays laid over the disk only while no one else looks.
            if std::mem::replace(&mut state.last_user, self.id) != self.id {
                state.live.hide_drafts();
            }
            state
        })
    }

    fn state(&mut self) -> &mut State {
        self.begin_turn();
        self.turn.get_mut().expect("the turn has begun")
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        let id = self.id;
        let State { live, followers, .. } = self.state();
        if followers.remove(&id).is_some() && followers.is_empty() && !std::thread::panicking() {
            live.rest();
        }
        self.end_turn();
        self.shared.wakes.lock().remove(&id);
    }
}
