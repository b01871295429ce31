//! The client's side. Whatever goes wrong here only means that the client does the work by itself.

use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, io, thread};

use agentsmap_evaluator::Bun;
use agentsmap_protocol::DaemonStatus;
use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::timeout;

use super::link::{Hello, Link, Request, read_frame, write_frame};
use super::record::{Place, Record};
use super::{socket, spawn};
use crate::workspace::log::{self, Kind};

/// How long a daemon may take to start listening, or to end.
const CHANGE_OF_STATE: Duration = Duration::from_millis(1500);
/// How long a client that waits for one answer puts up with silence.
const SHORT_SILENCE: Duration = Duration::from_millis(1000);
/// The same for a lasting client, which asks for signs of life less often.
const LONG_SILENCE: Duration = Duration::from_secs(6);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Never,
    IfNoneRuns,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unanswered {
    /// There is no daemon, or it died, hung or declined.
    NoDaemon,
    /// It is still at work, and keeps what it has done.
    Late,
}

/// Polling and the log of steps are settings of one process, so they rule a daemon out too.
pub fn is_allowed() -> bool {
    let value = |name: &str| env::var(name).unwrap_or_default().trim().to_ascii_lowercase();
    let is_on = |name: &str| !["", "0", "false", "no", "off"].contains(&&*value(name));
    match value("AGENTSMAP_DAEMON").is_empty() {
        true => !["CI", "AGENTSMAP_POLL", "AGENTSMAP_LOG"].into_iter().any(is_on),
        false => is_on("AGENTSMAP_DAEMON") && !is_on("AGENTSMAP_POLL"),
    }
}

/// Asks for one answer.
pub fn ask<T: DeserializeOwned>(
    root: &Path,
    request: Request,
    start: Start,
    deadline: Option<Instant>,
) -> Result<T, Unanswered> {
    let link = is_allowed().then(|| open(root, request, start, SHORT_SILENCE, deadline)).flatten();
    let is_late = || deadline.is_some_and(|deadline| deadline <= Instant::now());
    let answer = link.ok_or(Unanswered::NoDaemon)?.receive();
    answer.ok_or_else(|| if is_late() { Unanswered::Late } else { Unanswered::NoDaemon })
}

/// Opens a lasting connection, to a new daemon if none runs.
pub fn connect(root: &Path, request: Request) -> Option<Link> {
    is_allowed().then(|| open(root, request, Start::IfNoneRuns, LONG_SILENCE, None))?
}

pub fn status(root: &Path) -> DaemonStatus {
    let pid = Place::of(root).ok().and_then(|place| place.running()).map(|record| record.pid);
    let link = pid.and_then(|_| open(root, Request::Status, Start::Never, SHORT_SILENCE, None));
    let clients = link.and_then(|mut link| link.receive());
    DaemonStatus { running: pid.is_some(), pid, clients }
}

/// Starts a daemon unless one runs, and waits until it listens.
pub fn start(root: &Path) -> Result<()> {
    let place = Place::of(root)?;
    if place.running().is_none() {
        spawn::detach();
        let mut daemon = spawn::spawn_self("run", root)?;
        let has_failed = |status: std::process::ExitStatus| !status.success();
        wait_for(|| {
            (place.running().is_some() || daemon.try_wait().ok()?.is_some_and(has_failed))
                .then_some(())
        });
    }
    ensure!(place.running().is_some(), "the daemon did not start. `agentsmap logs` may say why");
    Ok(())
}

/// Returns false if none was running. One that does not answer is killed.
pub fn stop(root: &Path) -> Result<bool> {
    let place = Place::of(root)?;
    let Some(record) = place.running() else { return Ok(false) };
    let link = open(root, Request::Stop, Start::Never, SHORT_SILENCE, None);
    let has_ended = || (place.running().as_ref() != Some(&record)).then_some(());
    let has_agreed = link.and_then(|mut link| link.receive::<bool>()).is_some();
    // While its lock is held, the process id is still the daemon's.
    if (if has_agreed { wait_for(has_ended) } else { has_ended() }).is_none() {
        crate::process::kill(record.pid);
        ensure!(
            wait_for(has_ended).is_some(),
            "the daemon does not end. Kill process {}",
            record.pid
        );
    }
    Ok(true)
}

fn open(
    root: &Path,
    request: Request,
    start: Start,
    silence: Duration,
    deadline: Option<Instant>,
) -> Option<Link> {
    let place = Place::of(root).ok()?;
    let connect = |record: Record| {
        let runtime = Bun::identity_in(root);
        let hello = Hello { command: log::command(), runtime, request: request.clone() };
        link_to(root, record.address, &hello, silence, deadline)
    };
    match place.running() {
        Some(record) => connect(record),
        None if start == Start::Never => None,
        None => {
            // `daemon start` runs the daemon and ends, so that the daemon is no child of ours.
            spawn::spawn_self("start", root).ok()?.wait().ok().filter(|status| status.success())?;
            connect(place.running()?)
        }
    }
}

fn link_to(
    root: &Path,
    address: String,
    hello: &Hello,
    silence: Duration,
    deadline: Option<Instant>,
) -> Option<Link> {
    let ((outgoing, to_send), (received, incoming)) = (unbounded_channel(), unbounded_channel());
    let link = Link { outgoing, incoming };
    link.send(hello);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().ok()?;
    let ((report, is_connected), root) = (mpsc::channel(), root.to_path_buf());
    let work = async move {
        let Ok(Ok(stream)) = timeout(silence, socket::connect(&address)).await else { return };
        report.send(()).ok();
        let time_left =
            deadline.map_or(Duration::MAX, |it| it.saturating_duration_since(Instant::now()));
        let outcome = timeout(time_left, exchange(stream, to_send, &received, silence)).await;
        if outcome.is_ok_and(|it| it.is_err_and(|error| error.kind() == io::ErrorKind::TimedOut)) {
            log::record(
                Kind::Daemon,
                &root,
                "the daemon does not answer. Run `agentsmap daemon stop`",
            );
        }
    };
    thread::Builder::new().name("daemon".into()).spawn(move || runtime.block_on(work)).ok()?;
    is_connected.recv().ok().map(|()| link)
}

async fn exchange(
    stream: interprocess::local_socket::tokio::Stream,
    mut to_send: UnboundedReceiver<Vec<u8>>,
    received: &UnboundedSender<Vec<u8>>,
    silence: Duration,
) -> io::Result<()> {
    let (mut reader, mut writer) = (&stream, &stream);
    let read = async {
        loop {
            let frame = timeout(silence, read_frame(&mut reader)).await??;
            if !frame.is_empty() && received.send(frame).is_err() {
                return Ok(());
            }
        }
    };
    let write = async {
        let mut pings = tokio::time::interval(silence / 3);
        pings.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            let frame = tokio::select! {
                biased;
                frame = to_send.recv() => frame,
                _ = pings.tick() => Some(Vec::new()),
            };
            let Some(frame) = frame else { return Ok(()) };
            // The daemon may have answered and closed already, which only reading can tell.
            if write_frame(&mut writer, &frame).await.is_err() {
                std::future::pending::<()>().await;
            }
        }
    };
    tokio::select! {
        outcome = read => outcome,
        outcome = write => outcome,
    }
}

fn wait_for<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let end = Instant::now() + CHANGE_OF_STATE;
    loop {
        match look() {
            None if Instant::now() < end => thread::sleep(Duration::from_millis(2)),
            found => return found,
        }
    }
}
