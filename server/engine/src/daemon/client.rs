//! The client's side. Whatever goes wrong here only means that the client does the work by itself.

use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;
use std::{env, io, thread};

use agentsmap_evaluator::Bun;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::timeout;

use super::link::{Client, Greeting, Hello, Link, read_frame, write_frame};
use super::record::{Place, Record};
use super::{socket, spawn, surroundings};
use crate::workspace::log::{self, Kind};

/// How long a client that waits for one answer puts up with silence.
pub(super) const SHORT_SILENCE: Duration = Duration::from_millis(1000);
/// The same for a lasting client, which asks for signs of life less often.
const LONG_SILENCE: Duration = Duration::from_secs(6);

/// Connects to the project's daemon. Any client but a command starts one if none runs.
pub fn connect(root: &Path, client: Client, runs_modules: bool) -> Option<Link> {
    let place = Place::of(root).ok().filter(|_| is_allowed())?;
    let record = place.running().or_else(|| {
        // `daemon start` runs the daemon and ends, so that the daemon is no child of ours.
        let mut starter =
            (client != Client::Command).then(|| spawn::spawn_self("start", root))?.ok()?;
        starter.wait().ok().filter(|status| status.success())?;
        place.running()
    })?;
    if record.surroundings != surroundings::of_this_process() {
        return None;
    }
    let greeting = Greeting { client, runs_modules, runtime: Bun::identity_in(root) };
    let silence = if client == Client::Lasting { LONG_SILENCE } else { SHORT_SILENCE };
    link_to(&record, &Hello::Join(greeting), silence)
}

/// Polling and the log of steps are settings of one process, so they rule a daemon out too.
fn is_allowed() -> bool {
    let value = |name: &str| env::var(name).unwrap_or_default().trim().to_ascii_lowercase();
    let is_on = |name: &str| !["", "0", "false", "no", "off"].contains(&&*value(name));
    match value("AGENTSMAP_DAEMON").is_empty() {
        true => !["CI", "AGENTSMAP_POLL", "AGENTSMAP_LOG"].into_iter().any(is_on),
        false => is_on("AGENTSMAP_DAEMON") && !is_on("AGENTSMAP_POLL"),
    }
}

pub(super) fn link_to(record: &Record, hello: &Hello, silence: Duration) -> Option<Link> {
    let ((outgoing, to_send), (received, incoming)) = (unbounded_channel(), unbounded_channel());
    outgoing.send(serde_json::to_vec(hello).ok()?).ok()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().ok()?;
    let ((report, is_connected), Record { root, address, .. }) = (mpsc::channel(), record.clone());
    let work = async move {
        let Ok(Ok(stream)) = timeout(silence, socket::connect(&address)).await else { return };
        report.send(()).ok();
        let outcome = exchange(stream, to_send, &received, silence).await;
        if outcome.is_err_and(|error| error.kind() == io::ErrorKind::TimedOut) {
            let advice = "the daemon does not answer. Run `agentsmap daemon stop`";
            log::record(Kind::Daemon, &root, advice);
        }
    };
    thread::Builder::new().name("daemon".into()).spawn(move || runtime.block_on(work)).ok()?;
    is_connected.recv().ok().map(|()| Link { outgoing, incoming })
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
