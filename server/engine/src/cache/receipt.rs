//! The outcome of a whole run, with all that it read. If every byte of that is the same, so is the
//! outcome, and nothing needs analysing.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

use agentsmap_analysis::Probe;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::file::Contents;
use crate::workspace::Disk;

const KEY: u128 = 0;
/// Fewer than this are not worth a thread.
const CHUNK: usize = 128;

/// A project has one receipt of each `kind`. `runtime` says what ran the modules.
pub fn store(
    root: &Path,
    kind: &str,
    runtime: &impl Serialize,
    probes: &[Probe],
    outcome: &impl Serialize,
) {
    if let Some((path, bytes)) =
        path(root, kind).zip(postcard::to_stdvec(&(runtime, probes, outcome)).ok())
    {
        let mut contents = Contents::default();
        contents.add(KEY, &bytes);
        contents.store(&path).ok();
    }
}

pub fn recall<R: DeserializeOwned, T: DeserializeOwned>(
    root: &Path,
    kind: &str,
    is_alike: impl FnOnce(R) -> bool,
) -> Option<T> {
    let contents = Contents::load(&path(root, kind)?);
    let (ran_on, probes, outcome): (R, Vec<Probe>, T) =
        postcard::from_bytes(contents.get(KEY)?).ok()?;
    (is_alike(ran_on) && all_hold(&probes)).then_some(outcome)
}

fn all_hold(probes: &[Probe]) -> bool {
    let (next, holds) = (AtomicUsize::new(0), AtomicBool::new(true));
    let check = || {
        while let Some(chunk) = probes.chunks(CHUNK).nth(next.fetch_add(1, Ordering::Relaxed))
            && holds
                .fetch_and(chunk.iter().all(|probe| probe.still_holds(&Disk)), Ordering::Relaxed)
        {
        }
    };
    thread::scope(|scope| {
        for _ in 1..crate::process::threads().min(probes.len() / CHUNK) {
            thread::Builder::new().spawn_scoped(scope, check).ok();
        }
        check();
    });
    holds.into_inner()
}

fn path(root: &Path, kind: &str) -> Option<PathBuf> {
    Some(super::project_file(root)?.with_extension(kind))
}
