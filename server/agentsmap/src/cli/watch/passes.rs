//! The watcher's loop, which runs in the daemon or in the watcher's own process.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use agentsmap_engine::Shared;
use agentsmap_engine::daemon::Link;
use agentsmap_engine::workspace::unsaved;
use anyhow::{Result, bail};

use super::reporter::{News, Reporter};

/// How long a watcher that ends waits for the daemon to stop writing for it.
const FAREWELL: Duration = Duration::from_secs(2);

pub enum Event {
    Wake,
    Stop,
    /// A message from the daemon, or `None` once the connection has ended.
    Daemon(Option<Vec<u8>>),
}

/// Gives each pass to `report`, until that returns false or `Stop` comes. `is_resumed` says that a
/// daemon has watched until now, so that this start is not the user's.
pub fn follow(
    shared: &Arc<Shared>,
    waker: Sender<Event>,
    events: &Receiver<Event>,
    is_resumed: bool,
    mut report: impl FnMut(News) -> bool,
) -> Result<()> {
    let mut member = shared.join(Arc::new(move || drop(waker.send(Event::Wake))));
    member.live_mut().catch_up();
    // To watch a project without any block is to ask for its first one.
    let outputs = &member.live().engine().db().plan().outputs;
    let is_new = outputs.iter().all(|output| output.is_first) && !outputs.is_empty();
    member.follow(move |output| (is_new || !output.is_first) && !unsaved::is_claimed(&output.path));
    if is_resumed {
        member.live_mut().wait_for_an_edit()
    } else {
        member.live_mut().start_afresh()
    }
    let mut is_ready = is_resumed;
    loop {
        let pass = member.advance();
        let live = member.live();
        if let Some(cause) = live.engine().failure().filter(|_| !is_ready) {
            bail!("{cause}");
        }
        let news =
            pass.map(|pass| News { pass, diagnostics: live.engine().db().report().diagnostics() });
        let deadline = live.deadline();
        member.end_turn();
        is_ready |= news.is_some();
        if news.is_some_and(|news| !report(news)) {
            return Ok(());
        }
        let first = match deadline {
            Some(at) => events.recv_timeout(at.saturating_duration_since(Instant::now())).ok(),
            None => events.recv().ok(),
        };
        if first.into_iter().chain(events.try_iter()).any(|event| matches!(event, Event::Stop)) {
            return Ok(());
        }
    }
}

/// Watches in the daemon for a client, until that sends anything or goes.
pub fn serve(shared: &Arc<Shared>, Link { outgoing, mut incoming }: Link) {
    let (waker, events) = mpsc::channel();
    let stopper = waker.clone();
    let listen = move || {
        incoming.blocking_recv();
        stopper.send(Event::Stop).ok();
    };
    if thread::Builder::new().spawn(listen).is_ok() {
        let send = |news: News| serde_json::to_vec(&news).is_ok_and(|it| outgoing.send(it).is_ok());
        // After a failure the client runs by itself, and so meets the same one.
        follow(shared, waker, &events, false, send).ok();
    }
}

/// Prints what the daemon reports. Returns false if the daemon has gone and the watch is to go on.
pub fn relay(
    link: Link,
    sender: &Sender<Event>,
    events: &Receiver<Event>,
    reporter: &mut Reporter,
) -> bool {
    let (Link { outgoing, mut incoming }, sender) = (link, sender.clone());
    let listen = move || {
        while let Some(message) = incoming.blocking_recv() {
            sender.send(Event::Daemon(Some(message))).ok();
        }
        sender.send(Event::Daemon(None)).ok();
    };
    if thread::Builder::new().spawn(listen).is_err() {
        return false;
    }
    loop {
        let news = match events.recv() {
            Ok(Event::Daemon(Some(message))) => serde_json::from_slice(&message).ok(),
            Ok(Event::Daemon(None)) => return false,
            _ => break,
        };
        if news.is_some_and(|news| reporter.report(news).is_err()) {
            break;
        }
    }
    outgoing.send(b"stop".to_vec()).ok();
    while events.recv_timeout(FAREWELL).is_ok_and(|event| !matches!(event, Event::Daemon(None))) {}
    true
}
