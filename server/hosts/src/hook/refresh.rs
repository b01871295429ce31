//! Brings a trusted project's manifest up to date, if that can be done in time.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use agentsmap_engine::git::Repository;
use agentsmap_engine::workspace::log::{self, Kind};
use agentsmap_engine::workspace::{self, trust};
use agentsmap_engine::{Engine, Options, Verdict};
use anyhow::{Result, ensure};

use super::Scope;

/// The host ends a hook after 5 s.
const MODULES_TIME: Duration = Duration::from_millis(2500);
const TOTAL_TIME: Duration = Duration::from_millis(3500);
/// How long to wait for another program to finish with a target.
const PATIENCE: Duration = Duration::from_millis(200);
const TOO_SLOW: &str = "time ran out. Run `agentsmap generate`, or keep `agentsmap watch` running";

/// Refreshes the blocks. Returns false if no file can have changed.
pub(super) fn refresh(scopes: &[&Scope]) -> bool {
    let start = Instant::now();
    let candidates = scopes.iter().filter(|scope| trust::may_be_trusted(&scope.folder));
    let roots = candidates
        .filter_map(|it| Some((workspace::find_root(&it.folder).ok()?, it.settings.cache)));
    let mut roots: Vec<_> = roots.filter(|(root, _)| trust::is_trusted(root)).collect();
    roots.dedup();

    let mut is_stale = false;
    for (root, uses_cache) in roots {
        // The analysis cannot be interrupted, so it gets a thread that we can leave behind.
        let (sender, receiver) = mpsc::channel();
        let project = root.clone();
        let work = move || sender.send(update(&project, uses_cache, start + MODULES_TIME)).ok();
        thread::Builder::new().stack_size(agentsmap_analysis::STACK_BYTES).spawn(work).ok();
        let cause = match receiver.recv_timeout(TOTAL_TIME.saturating_sub(start.elapsed())) {
            Ok(Ok(has_run)) => {
                is_stale |= has_run;
                continue;
            }
            Ok(Err(error)) => format!("{error:#}"),
            Err(mpsc::RecvTimeoutError::Timeout) => TOO_SLOW.to_owned(),
            Err(mpsc::RecvTimeoutError::Disconnected) => "agentsmap failed".to_owned(),
        };
        log::record(Kind::Notice, &root, format_args!("cannot refresh the manifest: {cause}"));
        is_stale = true;
    }
    is_stale
}

/// False if there was nothing to do.
fn update(root: &Path, uses_cache: bool, deadline: Instant) -> Result<bool> {
    let options = Options { runs_modules: true, skips_cache: !uses_cache, ..Options::default() };
    if Verdict::recall(root, &options).is_some() {
        return Ok(false);
    }
    ensure!(Instant::now() < deadline, TOO_SLOW);
    // The engine is leaked, because freeing it would take longer than the work.
    let engine = Box::leak(Box::new(Engine::open(root, &options, Arc::new(|| {}))));
    let outcome = engine.settle(Some(deadline));
    engine.stop_modules();
    // Even half of the results spare the next prompt some work.
    engine.save_cache();
    // Without all modules' results, a write would replace known facts with "see source".
    ensure!(outcome?, TOO_SLOW);
    let repository = Repository::at(engine.db().top());
    let is_git_at_rest = |_: &_| !repository.as_ref().is_some_and(Repository::is_at_work);
    for (file, failure) in engine.write(PATIENCE, is_git_at_rest).failed {
        log::record(Kind::Notice, root, format_args!("cannot write {file}: {failure}"));
    }
    engine.lasting_verdict();
    Ok(true)
}
