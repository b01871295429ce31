//! Starting, showing and ending daemons.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use agentsmap_protocol::DaemonStatus;
use anyhow::{Result, ensure};

use super::client::{SHORT_SILENCE, link_to};
use super::link::Hello;
use super::record::{Place, Record};
use super::{socket, spawn};

/// How long a daemon may take to start listening, or to end.
const CHANGE_OF_STATE: Duration = Duration::from_millis(1500);

pub fn status(root: &Path) -> DaemonStatus {
    let record = Place::of(root).ok().and_then(|place| place.running());
    let link = record.as_ref().and_then(|it| link_to(it, &Hello::Status, SHORT_SILENCE));
    let clients = link.and_then(|mut link| link.receive());
    DaemonStatus { running: record.is_some(), pid: record.map(|it| it.pid), clients }
}

/// Starts a daemon unless one runs, and waits until it listens.
pub fn start(root: &Path) -> Result<()> {
    let place = Place::of(root)?;
    if place.running().is_none() {
        spawn::detach();
        let mut daemon = spawn::spawn_self("run", root)?;
        let has_failed = |status: std::process::ExitStatus| !status.success();
        wait_until(|| {
            place.running().is_some() || daemon.try_wait().ok().flatten().is_some_and(has_failed)
        });
    }
    ensure!(place.running().is_some(), "the daemon did not start. `agentsmap logs` may say why");
    Ok(())
}

/// Ends the project's daemons, of every build. Returns false if none was running.
pub fn stop(root: &Path) -> Result<bool> {
    stop_each(|it| it == root)
}

/// The same, and those of the projects inside it.
pub fn stop_below(root: &Path) -> Result<bool> {
    stop_each(|it| it.starts_with(root))
}

/// Ends the daemon of this build alone, as that does when it gets a signal.
pub fn stop_own(root: &Path) -> Result<()> {
    let place = Place::of(root)?;
    place.running().map_or(Ok(()), |record| end(&place, &record))
}

fn stop_each(is_meant: impl Fn(&Path) -> bool) -> Result<bool> {
    let places = Place::all()?.into_iter();
    let running = places.filter_map(|place| Some((place.running()?, place)));
    let meant: Vec<_> = running.filter(|(record, _)| is_meant(&record.root)).collect();
    meant.iter().try_for_each(|(record, place)| end(place, record))?;
    Ok(!meant.is_empty())
}

/// One that does not answer is killed. The recorded id is never used for that: it may be from inside
/// a container, and mean another program here.
fn end(place: &Place, record: &Record) -> Result<()> {
    let has_ended = || place.running().as_ref() != Some(record);
    let link = link_to(record, &Hello::Stop, SHORT_SILENCE);
    let has_agreed = link.and_then(|mut link| link.receive::<bool>()).is_some();
    if has_agreed && wait_until(has_ended) || has_ended() {
        return Ok(());
    }
    let listener = socket::listener_id(&record.address);
    listener.into_iter().for_each(crate::process::kill);
    ensure!(
        listener.is_some() && wait_until(has_ended),
        "the daemon does not answer, and cannot be ended from here. End `agentsmap daemon run` \
         where it was started, which may be a container"
    );
    Ok(())
}

fn wait_until(mut is_done: impl FnMut() -> bool) -> bool {
    let end = Instant::now() + CHANGE_OF_STATE;
    while !is_done() {
        if Instant::now() > end {
            return false;
        }
        thread::sleep(Duration::from_millis(2));
    }
    true
}
