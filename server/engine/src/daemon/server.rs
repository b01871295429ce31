//! The daemon's side: it accepts clients, gives each a thread, and decides when to end.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::Result;
use interprocess::local_socket::tokio::{Stream, prelude::*};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinSet;

use super::link::{Client, Greeting, Hello, Link, read_frame, write_frame};
use super::record::{Place, Record};
use super::{socket, surroundings};
use crate::workspace::log::{self, Kind};

const IDLE: Duration = Duration::from_secs(15 * 60);
/// How often the daemon looks whether its project, its record and its program are still there.
const LOOK: Duration = Duration::from_secs(2);

pub trait Server: Send + Sync + 'static {
    /// Serves one client, on a thread of its own. To return without an answer is to decline.
    fn serve(&self, greeting: Greeting, link: Link);

    /// A daemon whose engine is stuck gives no signs of life, so that its clients go on without it.
    fn is_stuck(&self) -> bool;

    /// The daemon is about to end.
    fn close(&self);
}

enum Event {
    Came(Hello),
    Went(Hello),
}

/// Serves until there is a reason to end. It returns at once if the project has a daemon already.
pub fn serve<S: Server>(root: &Path, server: Arc<S>) -> Result<()> {
    let place = Place::of(root)?;
    let Some(_lock) = place.claim()? else { return Ok(()) };
    // The record of a daemon that was killed must not pass for ours.
    fs::remove_file(place.with("json")).ok();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let reason = runtime.block_on(accept(root, &place, server.clone()))?;
    drop(runtime);
    server.close();
    // A folder that has been deleted is not made again for the log.
    if place.with("lock").exists() {
        log::record(Kind::Daemon, root, format_args!("the daemon has ended: {reason}"));
    }
    fs::remove_file(place.with("json")).ok();
    Ok(())
}

async fn accept<S: Server>(root: &Path, place: &Place, server: Arc<S>) -> Result<&'static str> {
    let socket = socket::listen(place)?;
    let record = Record {
        pid: std::process::id(),
        root: root.to_path_buf(),
        surroundings: surroundings::of_this_process(),
        address: socket.address.clone(),
    };
    let identity = surroundings::folder_identity(root);
    log::record(
        Kind::Daemon,
        root,
        format_args!("the daemon has started, as process {}", record.pid),
    );
    place.publish(&record)?;
    let idle = env::var("AGENTSMAP_DAEMON_IDLE").ok().and_then(|it| it.parse().ok());
    let idle = idle.map_or(IDLE, Duration::from_secs);

    let (sender, mut events) = unbounded_channel();
    let (mut connections, mut looks) = (JoinSet::new(), tokio::time::interval(LOOK));
    looks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    let (mut clients, mut last_use, mut serves_hooks) = (0_u32, Instant::now(), false);
    loop {
        tokio::select! {
            stream = socket.listener.accept() => {
                connections.spawn(converse(stream?, server.clone(), sender.clone(), clients));
            }
            Some(_) = connections.join_next() => {}
            Some(event) = events.recv() => match event {
                Event::Went(Hello::Stop) => return Ok("it was told to stop"),
                Event::Came(Hello::Stop | Hello::Status) | Event::Went(Hello::Status) => {}
                Event::Came(Hello::Join(Greeting { client, .. })) => {
                    clients += 1;
                    serves_hooks |= client == Client::Hook;
                }
                Event::Went(Hello::Join(Greeting { client, .. })) => {
                    (clients, last_use) = (clients - 1, Instant::now());
                    if clients == 0 && client == Client::Lasting && !serves_hooks {
                        return Ok("its last client has gone");
                    }
                }
            },
            _ = looks.tick() => {
                let is_reachable = cfg!(windows) || Path::new(&record.address).exists();
                if !is_reachable || place.read().as_ref() != Some(&record) {
                    return Ok("its files were deleted");
                } else if clients == 0 && surroundings::folder_identity(root) != identity {
                    return Ok("its project is gone");
                } else if clients == 0 && last_use.elapsed() >= idle {
                    return Ok("it was idle");
                }
            }
        }
    }
}

async fn converse<S: Server>(
    stream: Stream,
    server: Arc<S>,
    events: UnboundedSender<Event>,
    clients: u32,
) {
    let (mut reader, mut writer) = (&stream, &stream);
    let hello = read_frame(&mut reader)
        .await
        .ok()
        .and_then(|frame| serde_json::from_slice::<Hello>(&frame).ok());
    let Some(hello) = hello else { return };
    let ((outgoing, mut to_send), (received, incoming)) =
        (unbounded_channel(), unbounded_channel());
    let (signs_of_life, link) = (outgoing.downgrade(), Link { outgoing, incoming });
    let (request, handler) = (hello.clone(), server.clone());
    events.send(Event::Came(request.clone())).ok();
    let work = move || match hello {
        Hello::Status => drop(Link::send(&link.outgoing, &clients)),
        Hello::Stop => drop(Link::send(&link.outgoing, &true)),
        Hello::Join(greeting) => handler.serve(greeting, link),
    };
    thread::Builder::new().stack_size(agentsmap_analysis::STACK_BYTES).spawn(work).ok();

    let read = async move {
        while let Ok(frame) = read_frame(&mut reader).await {
            if !frame.is_empty() {
                received.send(frame).ok();
            } else if let Some(outgoing) = signs_of_life.upgrade().filter(|_| !server.is_stuck()) {
                outgoing.send(frame).ok();
            }
        }
        // The thread hears that the client has gone, and the connection counts until it has ended.
        drop(received);
        std::future::pending::<()>().await;
    };
    let write = async {
        while let Some(frame) = to_send.recv().await {
            write_frame(&mut writer, &frame).await.ok();
        }
    };
    tokio::select! {
        () = read => {}
        () = write => {}
    }
    events.send(Event::Went(request)).ok();
}
