//! A workspace's end of its connection to the daemon. `None` always means that the daemon is lost.

use std::any::type_name;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use tokio::sync::mpsc::UnboundedSender;

use super::calls::{Call, Reply};
use super::question::Question;
use crate::daemon::Link;
use crate::engine::{Interrupt, Progress, Terms, Unanswered, Wake};

pub(super) struct Remote {
    outgoing: UnboundedSender<Vec<u8>>,
    replies: Receiver<Reply>,
}

impl Remote {
    /// `wake` is also called when the daemon is lost, so that a follower carries on by itself.
    pub fn new(Link { outgoing, mut incoming }: Link, wake: Wake) -> Option<Self> {
        let (sender, replies) = mpsc::channel();
        let listen = move || {
            while let Some(reply) = incoming.blocking_recv().and_then(|it| Link::decode(&it)) {
                match reply {
                    Reply::Wake => wake(),
                    reply => drop(sender.send(reply)),
                }
            }
            drop(sender);
            wake();
        };
        thread::Builder::new().name("replies".into()).spawn(listen).ok()?;
        Some(Self { outgoing, replies })
    }

    pub fn ask<Q: Question>(
        &self,
        question: &Q,
        terms: &Terms,
        interrupt: &Interrupt,
    ) -> Option<Result<Q::Answer, Unanswered>> {
        let (name, question) = (type_name::<Q>().to_owned(), serde_json::to_string(question).ok()?);
        self.send(&Call::Ask { name, question, terms: terms.clone() })?;
        let outgoing = self.outgoing.clone();
        let withdraw = move || _ = Link::send(&outgoing, &Call::Interrupt);
        match interrupt.during(withdraw, || self.replies.recv()).ok()? {
            Reply::Answer(Ok(answer)) => serde_json::from_str(&answer).ok().map(Ok),
            Reply::Answer(Err(reason)) => Some(Err(reason)),
            _ => None,
        }
    }

    pub fn refresh(&self, paths: Option<&BTreeSet<PathBuf>>) -> Option<()> {
        self.send(&Call::Refresh(paths.cloned()))
    }

    pub fn advance(&self) -> Option<Progress> {
        self.send(&Call::Advance)?;
        match self.replies.recv().ok()? {
            Reply::Progress(progress) => Some(progress),
            _ => None,
        }
    }

    fn send(&self, call: &Call) -> Option<()> {
        Link::send(&self.outgoing, call).then_some(())
    }
}
