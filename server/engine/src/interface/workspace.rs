//! A front's handle on one project. It uses the daemon while that answers, and otherwise an engine in
//! this process, which gives the same values.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentsmap_protocol::Overrides;

use super::question::Question;
use super::remote::Remote;
use crate::daemon::{self, Client};
use crate::engine::{
    Freshness, Interrupt, Member, Options, Progress, Shared, Snapshot, Terms, Unanswered, Wake,
};

/// Whether to use the project's daemon, and as which kind of client.
pub type Sharing = Option<Client>;

pub struct Workspace {
    root: PathBuf,
    options: Options,
    wake: Wake,
    remote: Option<Remote>,
    /// It is opened at the first question that no daemon answers.
    own: Option<Member>,
    has_asked: bool,
}

impl Workspace {
    /// `root` is a real, absolute path.
    pub fn open(root: &Path, options: &Options, sharing: Sharing) -> Self {
        Self::following(root, options, sharing, Arc::new(|| {}))
    }

    /// Once [`Self::advance`] has been called, `wake` is called, from any thread, whenever it is worth
    /// calling again.
    pub fn following(root: &Path, options: &Options, sharing: Sharing, wake: Wake) -> Self {
        // The daemon's engine uses the cache, and the project's own config.
        let is_ordinary = !options.skips_cache && options.overrides == Overrides::default();
        let client = sharing.filter(|_| is_ordinary);
        let link = client.and_then(|client| daemon::connect(root, client, options.runs_modules));
        let remote = link.and_then(|link| Remote::new(link, wake.clone()));
        let (root, options) = (root.to_path_buf(), options.clone());
        Self { root, options, wake, remote, own: None, has_asked: false }
    }

    /// Looks at a project once, in this process. It is for a question whose answer cannot be sent.
    pub fn inspect<T>(
        root: &Path,
        options: &Options,
        look: impl Fn(&Snapshot) -> T,
    ) -> Result<T, Unanswered> {
        let member = Shared::open(root, options).join(options.runs_modules);
        let outcome = member.ask(&Terms::default(), &Interrupt::default(), look);
        member.rest();
        outcome
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// No engine knows the project yet, so the first question will cost a whole analysis.
    pub fn is_cold(&self) -> bool {
        self.remote.is_none() && self.own.is_none()
    }

    /// For a command: answers once all modules have run, from the project as it was at the command's
    /// first question, and from what has been refreshed since.
    pub fn ask<Q: Question>(&mut self, question: &Q) -> Result<Q::Answer, Unanswered> {
        let freshness = if self.has_asked { Freshness::Settled } else { Freshness::Exact };
        let terms = Terms { freshness, ..Terms::default() };
        crate::progress::shown_during(|| self.ask_on(question, &terms, &Interrupt::default()))
    }

    pub fn ask_on<Q: Question>(
        &mut self,
        question: &Q,
        terms: &Terms,
        interrupt: &Interrupt,
    ) -> Result<Q::Answer, Unanswered> {
        self.has_asked |= terms.freshness != Freshness::Followed;
        self.either(
            |remote| remote.ask(question, terms, interrupt),
            |own| own.ask(terms, interrupt, |db| question.answer(db)),
        )
    }

    /// Reads `paths` again, or everything, without waiting for the watcher. A pass follows.
    pub fn refresh(&mut self, paths: Option<&BTreeSet<PathBuf>>) {
        self.either(|remote| remote.refresh(paths), |own| own.refresh(paths));
    }

    /// Follows the disk: takes in what has happened since the last call.
    pub fn advance(&mut self) -> Progress {
        let wake = self.wake.clone();
        self.either(Remote::advance, |own| own.advance(&wake))
    }

    /// For a process that is about to end. It saves the cache, and leaves the memory to the system,
    /// since freeing it would take longer than the work.
    pub fn abandon(mut self) {
        if let Some(own) = self.own.take() {
            own.rest();
            std::mem::forget(own);
        }
    }

    fn either<T>(
        &mut self,
        remote: impl FnOnce(&Remote) -> Option<T>,
        own: impl FnOnce(&Member) -> T,
    ) -> T {
        if let Some(outcome) = self.remote.as_ref().and_then(remote) {
            return outcome;
        }
        self.remote = None;
        let open = || Shared::open(&self.root, &self.options).join(self.options.runs_modules);
        own(self.own.get_or_insert_with(open))
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        if let Some(own) = self.own.as_ref().filter(|_| !std::thread::panicking()) {
            own.rest();
        }
    }
}
