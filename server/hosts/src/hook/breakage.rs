//! Tells an agent, once, of what has broken during its conversation.

use std::path::Path;

use agentsmap_analysis::Located;
use agentsmap_engine::Forgotten;

use super::act::Act;
use super::ledger::{self, Ledger};
use super::refresh::{self, Refreshed};
use super::request::Request;
use super::wording;
use crate::agents::Event;
use crate::scope::Scope;

/// Analyses the projects, and records who broke what. Returns that analysis, and the news.
pub(super) fn look(
    request: &Request,
    event: Event,
    folder: &Path,
    scopes: &[&Scope],
) -> (Refreshed, String) {
    // The block is not written after a tool: the agent may have read its file, and be about to edit it.
    let may_write = !event.is_after_tool();
    let is_subagents_start =
        may_write && (event == Event::Subagent || request.subagent_id.is_some());
    let Some(session) = request.session_id.as_ref().filter(|_| !is_subagents_start) else {
        let scopes = if may_write { scopes } else { &[] };
        return (refresh::refresh(scopes, may_write, &|_| None), String::new());
    };
    let (mut ledger, time) = (Ledger::load(session), ledger::now());
    let act = Act::of(request, folder, ledger.looked_at).filter(|_| event.is_after_tool());
    if event.is_after_tool() && act.is_none() {
        return (Refreshed::default(), String::new());
    }
    let refreshed = refresh::refresh(scopes, may_write, &|root| about_edits(act.as_ref()?, root));
    ledger.looked_at = time;
    // A compaction comes in the middle of a turn.
    let is_pause = may_write && request.source.as_deref() != Some("compact");
    for root in &refreshed.roots {
        let account = ledger.accounts.entry(root.clone()).or_default();
        if let Some(act) = &act {
            account.note_act(act);
            ledger.note_additions(act, root);
        } else if is_pause {
            account.note_pause();
        }
    }

    let mut lines = Vec::new();
    for verdict in &refreshed.verdicts {
        let account = ledger.accounts.entry(verdict.root.clone()).or_default();
        let caused = account.judge(verdict, time);
        let news = match request.subagent_id {
            _ if request.agent.mute.contains(&event) => continue,
            Some(_) => caused.clone(),
            None => account.take_news(&verdict.findings),
        };
        let is_own = |finding: &Located| {
            caused.iter().any(|it| std::ptr::eq(*it, finding))
                && act.as_ref().is_some_and(|act| !act.written.contains(&finding.path))
        };
        let tell = |it| if is_own(it) { wording::own_line(it) } else { wording::line(it) };
        lines.extend(news.into_iter().map(tell));
    }
    lines.extend(ledger.take_unmentioned(&refreshed.forgotten).into_iter().map(wording::line));
    let is_told = ledger.save(session) && event != Event::Start;
    (refreshed, if is_told { wording::list(lines) } else { String::new() })
}

/// Asks about generated files and env vars. With no file given as added, no history is read.
fn about_edits(act: &Act, root: &Path) -> Option<Forgotten> {
    let changed: Vec<_> = act.written.iter().filter(|it| it.starts_with(root)).cloned().collect();
    let edited_by_hand = if act.is_command { Vec::new() } else { changed.clone() };
    (!changed.is_empty()).then_some(Forgotten { added: Vec::new(), changed, edited_by_hand })
}
