//! Sends an agent back, once, if it stops while something that it broke is still broken.

use std::path::{Path, PathBuf};

use agentsmap_engine::Forgotten;
use agentsmap_engine::workspace::log::{self, Kind};
use agentsmap_protocol::Code;

use super::act::changed_since;
use super::ledger::{self, Ledger};
use super::request::Request;
use super::{refresh, wording};
use crate::scope::Scope;

/// Returns why the agent must go on, if it must. A turn that left nothing open needs no analysis.
pub(super) fn reason(request: &Request, here: &Scope) -> Option<String> {
    let session = request.session_id.as_ref()?;
    if !request.may_go_on || !here.settings.send_back {
        return None;
    }
    let (mut ledger, time, actor) = (Ledger::load(session), ledger::now(), &request.subagent_id);
    // A subagent may be one of several, so only the main agent's change is whole.
    let added =
        if actor.is_none() { std::mem::take(&mut ledger.added) } else { Default::default() };
    let added_in = |root: &Path| -> Vec<PathBuf> {
        added.iter().filter(|it| it.starts_with(root) && it.exists()).cloned().collect()
    };
    let scopes: Vec<Scope> = (ledger.accounts.iter())
        .filter(|(root, account)| account.may_have_debts(actor) || !added_in(root).is_empty())
        .filter_map(|(root, _)| Scope::of(root).ok())
        .filter(|scope| scope.settings.send_back)
        .collect();
    if scopes.is_empty() {
        return None;
    }
    let about_companions = |root: &Path| {
        let added = Some(added_in(root)).filter(|it| !it.is_empty())?;
        // A companion counts as changed whoever changed it, and however.
        let changed = changed_since(root, ledger.started_at);
        Some(Forgotten { added, changed, edited_by_hand: Vec::new() })
    };
    let mut refreshed = refresh::refresh(&Vec::from_iter(&scopes), false, &about_companions);

    let mut lines = Vec::new();
    for verdict in &refreshed.verdicts {
        let account = ledger.accounts.entry(verdict.root.clone()).or_default();
        account.judge(verdict, time);
        lines.extend(account.take_debts(&verdict.findings, actor).into_iter().map(wording::line));
    }
    refreshed.forgotten.retain(|it| it.diagnostic.code == Code::MissingCompanion);
    lines.extend(ledger.take_unmentioned(&refreshed.forgotten).into_iter().map(wording::line));
    if !ledger.save(session) || lines.is_empty() {
        return None;
    }
    let (name, count) = (&request.event_name, lines.len());
    log::record(
        Kind::Hook,
        &here.top,
        format_args!("{name}: sent the agent back (findings: {count})"),
    );
    Some(wording::unfinished(lines, actor.is_some()))
}
