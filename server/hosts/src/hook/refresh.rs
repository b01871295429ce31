//! Analyses a project, and brings its blocks up to date if it is trusted, as far as time allows.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use agentsmap_analysis::Located;
use agentsmap_engine::workspace::log::{self, Kind};
use agentsmap_engine::workspace::trust::{self, Trust};
use agentsmap_engine::{
    Client, Forgotten, Freshness, Interrupt, Judge, Keeper, Occasion, Options, Permit, Refusal,
    Terms, Unanswered, Verdict, Workspace, workspace,
};

use crate::scope::Scope;

/// Without a daemon to carry on, a module gets this long, so that a hung one costs only its own row.
const MODULE_TIME: Duration = Duration::from_millis(2000);
const WAITING_TIME: Duration = Duration::from_millis(3000);
/// The host ends a hook after 5 s.
const TOTAL_TIME: Duration = Duration::from_millis(3500);
const TOO_SLOW: &str = "time ran out. Run `agentsmap generate`, or keep `agentsmap watch` running";

#[derive(Default)]
pub(super) struct Refreshed {
    pub may_have_written: bool,
    /// A block that the agent has read is stale, and stays so.
    pub has_failed: bool,
    /// What the writer has to say, such as where it kept text that was typed inside a block.
    pub notices: Vec<String>,
    /// One for each project whose analysis ended in time.
    pub verdicts: Vec<Verdict>,
    /// Every project, with a verdict or without.
    pub roots: Vec<PathBuf>,
    /// The answers to the questions about a change that came in time.
    pub forgotten: Vec<Located>,
}

/// `about_change` gives what else to ask of the project at some root.
pub(super) fn refresh(
    scopes: &[&Scope],
    may_write: bool,
    about_change: &dyn Fn(&Path) -> Option<Forgotten>,
) -> Refreshed {
    let start = Instant::now();
    // A folder outside any repository may be a whole home folder, which is not worth reading.
    let is_project =
        |it: &&&Scope| it.top.join(".git").exists() || trust::may_be_trusted(&it.folder);
    let roots = (scopes.iter().filter(is_project))
        .filter_map(|it| Some((workspace::find_root(&it.folder).ok()?, it.settings.cache)));

    let mut refreshed = Refreshed::default();
    for (root, uses_cache) in roots {
        if refreshed.roots.contains(&root) {
            continue;
        }
        refreshed.roots.push(root.clone());
        let (trust, question) = (Trust::of(&root), about_change(&root));
        let (writes, project) = (may_write && trust.writes, root.clone());
        // The analysis cannot be interrupted, so it gets a thread that we can leave behind.
        let (sender, receiver) = mpsc::channel();
        let (late_sender, late_receiver) = mpsc::channel();
        let has_question = question.is_some();
        let work = move || {
            let (mut workspace, deadline) =
                (open(&project, trust, uses_cache), start + WAITING_TIME);
            let outcome = update(&mut workspace, writes, deadline);
            let Some(question) = question.filter(|_| outcome.is_ok()) else {
                // Even half of the modules' results spare the next prompt some work.
                workspace.abandon();
                return sender.send(outcome).ok();
            };
            // The verdict goes first, so that a slow history cannot cost it.
            sender.send(outcome).ok()?;
            let terms = terms(Freshness::Prompt, deadline);
            let answer = workspace.ask_on(&question, &terms, &Interrupt::default());
            workspace.abandon();
            late_sender.send(answer.unwrap_or_default()).ok()
        };
        thread::Builder::new().stack_size(agentsmap_analysis::STACK_BYTES).spawn(work).ok();
        let cause = match receiver.recv_timeout(TOTAL_TIME.saturating_sub(start.elapsed())) {
            Ok(Ok(one)) => {
                refreshed.may_have_written |= one.may_have_written;
                refreshed.has_failed |= one.has_failed;
                refreshed.notices.extend(one.notices);
                refreshed.verdicts.extend(one.verdicts);
                if has_question {
                    let answer =
                        late_receiver.recv_timeout(TOTAL_TIME.saturating_sub(start.elapsed()));
                    refreshed.forgotten.extend(answer.unwrap_or_default());
                }
                continue;
            }
            Ok(Err(Unanswered::Failed(cause))) => cause,
            Ok(Err(_)) | Err(mpsc::RecvTimeoutError::Timeout) => TOO_SLOW.to_owned(),
            Err(mpsc::RecvTimeoutError::Disconnected) => "agentsmap failed".to_owned(),
        };
        let task = if writes { "refresh the manifest" } else { "check the instructions" };
        log::record(Kind::Notice, &root, format_args!("cannot {task}: {cause}"));
        refreshed.may_have_written |= writes;
        refreshed.has_failed |= writes;
    }
    refreshed
}

fn open(root: &Path, trust: Trust, uses_cache: bool) -> Workspace {
    let options = Options {
        runs_modules: trust.runs,
        skips_cache: !uses_cache,
        module_time: Some(MODULE_TIME),
        ..Options::default()
    };
    Workspace::open(root, &options, (!trust.is_none()).then_some(Client::Hook))
}

fn terms(freshness: Freshness, deadline: Instant) -> Terms {
    let patience = Some(deadline.saturating_duration_since(Instant::now()));
    Terms { freshness, patience, ..Terms::default() }
}

fn update(
    workspace: &mut Workspace,
    writes: bool,
    deadline: Instant,
) -> Result<Refreshed, Unanswered> {
    let judge = |workspace: &mut Workspace, freshness: Freshness| {
        workspace.ask_on(&Judge::Everything, &terms(freshness, deadline), &Interrupt::default())
    };
    let mut verdict = Verdict::recall(workspace, Judge::Everything)
        .map_or_else(|| judge(workspace, Freshness::Prompt), Ok)?;
    let mut refreshed = Refreshed::default();
    // Git may be between two of its steps, so a refusal that will not last gets a second try.
    for is_last_try in [false, true] {
        if !writes || verdict.blocks.planned.iter().all(|block| !block.differs) {
            break;
        }
        let permit = Permit::of(Occasion::Hook, true);
        let outcome = Keeper::waiting_for_an_edit().keep(workspace, &verdict.blocks, &permit);
        refreshed.notices.extend(outcome.notices);
        let is_left_stale = |(file, refusal): &(_, Refusal)| {
            let block = verdict.blocks.planned.iter().find(|block| block.file == *file);
            !matches!(refusal, Refusal::NotOptedIn | Refusal::Untrusted)
                && block.is_some_and(|it| it.differs)
        };
        refreshed.has_failed =
            !outcome.failed.is_empty() || outcome.refused.iter().any(is_left_stale);
        if !outcome.written.is_empty() {
            refreshed.may_have_written = true;
            // A finding's line may have moved with the block.
            verdict = judge(workspace, Freshness::Settled)?;
            break;
        }
        let Some(retry) = outcome.retry.filter(|at| !is_last_try && *at < deadline) else { break };
        thread::sleep(retry.saturating_duration_since(Instant::now()));
        verdict = judge(workspace, Freshness::Prompt)?;
    }
    // A block that waits for an unread input may be stale too.
    refreshed.has_failed |= writes && !verdict.held.is_empty();
    refreshed.verdicts.push(verdict);
    Ok(refreshed)
}
