//! The daemon's end of a workspace. It only reads and answers.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use super::calls::{Call, Reply};
use super::question::Answerer;
use crate::daemon::{Client, Greeting, Link, Server};
use crate::engine::{Freshness, Interrupt, Member, Options, Shared, Wake};

/// No analysis of a real project holds the engine this long.
const STUCK: Duration = Duration::from_secs(120);
const LAST_TURN: Duration = Duration::from_secs(1);

pub struct Host {
    root: PathBuf,
    answerers: Vec<Answerer>,
    shared: OnceLock<Arc<Shared>>,
}

impl Host {
    pub fn new(root: &Path, answerers: Vec<Answerer>) -> Self {
        Self { root: root.to_path_buf(), answerers, shared: OnceLock::new() }
    }

    /// `None` if the client must work by itself.
    fn reply(
        &self,
        (call, interrupt): (Call, Interrupt),
        member: &Member,
        greeting: &Greeting,
        wake: &Wake,
    ) -> Option<Option<Reply>> {
        Some(match call {
            Call::Ask { name, question, terms } => {
                let answerer = self.answerers.iter().find(|it| (it.name)() == name)?;
                let answer = member.ask(&terms, &interrupt, |db| (answerer.answer)(&question, db));
                // The project may have gained its first module since the client came.
                let is_alike = terms.freshness == Freshness::Followed
                    || member.stands_in_for(&greeting.runtime);
                Some(Reply::Answer(answer.transpose().filter(|_| is_alike)?))
            }
            Call::Advance => Some(Reply::Progress(member.advance(wake))),
            Call::Refresh(paths) => {
                member.refresh(paths.as_ref());
                None
            }
            Call::Interrupt => None,
        })
    }
}

impl Server for Host {
    fn serve(&self, greeting: Greeting, Link { outgoing, mut incoming }: Link) {
        let options = Options { defers_history: true, ..Options::default() };
        let shared = self.shared.get_or_init(|| Shared::open(&self.root, &options));
        let member = shared.join(greeting.runs_modules);
        if !member.stands_in_for(&greeting.runtime) {
            return;
        }
        // Another thread listens, so that a question can be withdrawn while it is being answered.
        let (sender, calls) = mpsc::channel();
        let listen = move || {
            let mut last = Interrupt::default();
            while let Some(call) = incoming.blocking_recv().and_then(|it| Link::decode(&it)) {
                match call {
                    Call::Interrupt => last.raise(),
                    call => {
                        last = Interrupt::default();
                        sender.send((call, last.clone())).ok();
                    }
                }
            }
        };
        thread::Builder::new().spawn(listen).ok();
        let to_wake = outgoing.downgrade();
        let wake: Wake = Arc::new(move || {
            _ = to_wake.upgrade().map(|outgoing| Link::send(&outgoing, &Reply::Wake));
        });
        for call in calls {
            let Some(reply) = self.reply(call, &member, &greeting, &wake) else { return };
            if reply.is_some_and(|reply| !Link::send(&outgoing, &reply)) {
                return;
            }
            if greeting.client == Client::Lasting {
                member.prepare();
            }
        }
        member.prepare();
    }

    fn is_stuck(&self) -> bool {
        self.shared.get().is_some_and(|shared| shared.busy_for() > STUCK)
    }

    fn close(&self) {
        self.shared.get().inspect(|shared| shared.rest(LAST_TURN));
    }
}
