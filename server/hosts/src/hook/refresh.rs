//! Analyses a project, and brings its manifest up to date if it is trusted, as far as time allows.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use agentsmap_analysis::Output;
use agentsmap_engine::daemon::{self, Request, Start, Unanswered};
use agentsmap_engine::git::Repository;
use agentsmap_engine::workspace::log::{self, Kind};
use agentsmap_engine::workspace::{self, trust};
use agentsmap_engine::{Engine, Options, Verdict};
use anyhow::{Result, anyhow, ensure};

use crate::scope::Scope;

/// The host ends a hook after 5 s.
const MODULES_TIME: Duration = Duration::from_millis(2500);
const TOTAL_TIME: Duration = Duration::from_millis(3500);
/// How long to wait for another program to finish with a target.
const PATIENCE: Duration = Duration::from_millis(200);
const TOO_SLOW: &str = "time ran out. Run `agentsmap generate`, or keep `agentsmap watch` running";

const STILL_AT_WORK: &str = "time ran out. The daemon carries on, for the next prompt";

#[derive(Default)]
pub(super) struct Refreshed {
    pub may_have_written: bool,
    /// A block that should have been refreshed was not.
    pub has_failed: bool,
    /// One for each project whose analysis ended in time.
    pub verdicts: Vec<Verdict>,
}

pub(super) fn refresh(scopes: &[&Scope], may_write: bool) -> Refreshed {
    let start = Instant::now();
    // A folder outside any repository may be a whole home folder, which is not worth reading.
    let is_project =
        |it: &&&Scope| it.top.join(".git").exists() || trust::may_be_trusted(&it.folder);
    let roots = (scopes.iter().filter(is_project))
        .filter_map(|it| Some((workspace::find_root(&it.folder).ok()?, it.settings.cache)));
    let mut roots: Vec<_> = roots.collect();
    roots.dedup();

    let mut refreshed = Refreshed::default();
    for (root, uses_cache) in roots {
        let runs_modules = trust::is_trusted(&root);
        let options = Options { runs_modules, skips_cache: !uses_cache, ..Options::default() };
        let (writes, project) = (may_write && runs_modules, root.clone());
        let time_left = || TOTAL_TIME.saturating_sub(start.elapsed());
        let asked = (runs_modules && uses_cache).then(|| {
            daemon::ask(
                &root,
                Request::Hook { writes },
                Start::IfNoneRuns,
                Some(start + TOTAL_TIME),
            )
        });
        // The analysis cannot be interrupted, so it gets a thread that we can leave behind.
        let (sender, receiver) = mpsc::channel();
        match asked.unwrap_or(Err(Unanswered::NoDaemon)) {
            Ok(verdict) => drop(sender.send(Ok((verdict, true)))),
            Err(Unanswered::Late) => drop(sender.send(Err(anyhow!(STILL_AT_WORK)))),
            Err(Unanswered::NoDaemon) => {
                let work = move || {
                    sender.send(update(&project, &options, writes, start + MODULES_TIME)).ok()
                };
                thread::Builder::new().stack_size(agentsmap_analysis::STACK_BYTES).spawn(work).ok();
            }
        }
        let cause = match receiver.recv_timeout(time_left()) {
            Ok(Ok((verdict, has_run))) => {
                refreshed.may_have_written |= writes && has_run;
                refreshed.verdicts.push(verdict);
                continue;
            }
            Ok(Err(error)) => format!("{error:#}"),
            Err(mpsc::RecvTimeoutError::Timeout) => TOO_SLOW.to_owned(),
            Err(mpsc::RecvTimeoutError::Disconnected) => "agentsmap failed".to_owned(),
        };
        let task = if writes { "refresh the manifest" } else { "check the instructions" };
        log::record(Kind::Notice, &root, format_args!("cannot {task}: {cause}"));
        refreshed.may_have_written |= writes;
        refreshed.has_failed |= writes;
    }
    refreshed
}

/// Returns the verdict, and false if it is that of an earlier run.
fn update(
    root: &Path,
    options: &Options,
    writes: bool,
    deadline: Instant,
) -> Result<(Verdict, bool)> {
    if let Some(verdict) = Verdict::recall(root, options).filter(|it| it.is_kept_up || !writes) {
        return Ok((verdict, false));
    }
    ensure!(Instant::now() < deadline, TOO_SLOW);
    // The engine is leaked, because freeing it would take longer than the work.
    let engine = Box::leak(Box::new(Engine::open(root, options, Arc::new(|| {}))));
    let outcome = engine.settle(Some(deadline));
    engine.stop_modules();
    // Even half of the results spare the next prompt some work.
    engine.save_cache();
    // Without all modules' results, a write would replace known facts with "see source".
    ensure!(outcome?, TOO_SLOW);
    Ok((conclude(engine, writes), true))
}

/// The hook's use of a settled engine, which may be the daemon's.
pub fn conclude(engine: &mut Engine, writes: bool) -> Verdict {
    let repository = Repository::at(engine.db().top());
    let is_in_the_way = |it: &Output, repository: &Repository| {
        // An untracked target would block the way back to a branch that has it.
        let is_removed =
            || it.section.is_none() && !it.path.exists() && repository.has_had(&it.path);
        repository.is_at_work() || is_removed()
    };
    let may_write = |it: &Output| {
        writes && !it.is_first && !repository.as_ref().is_some_and(|git| is_in_the_way(it, git))
    };
    for (file, failure) in engine.write(PATIENCE, may_write).failed {
        log::record(
            Kind::Notice,
            engine.db().root(),
            format_args!("cannot write {file}: {failure}"),
        );
    }
    engine.lasting_verdict()
}
