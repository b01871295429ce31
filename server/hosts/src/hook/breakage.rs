//! Tells an agent, once, of each statement or convention that has broken during its conversation.

use std::path::{Path, PathBuf};

use agentsmap_analysis::{Located, new_findings};
use agentsmap_engine::Verdict;
use agentsmap_protocol::{Code, Diagnostic};
use serde::{Deserialize, Serialize};

use super::memory;

const MAX_LINES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment<'a> {
    /// Whatever is wrong now was already so.
    Start,
    /// The agent has just edited this file, or has run a command.
    AfterTool(Option<&'a Path>),
    /// The agent or the user may have made the change.
    Prompt,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Seen {
    commit: Option<String>,
    findings: Vec<(PathBuf, String)>,
}

pub(super) fn news(session: &str, verdict: &Verdict, moment: Moment<'_>) -> Vec<String> {
    let name = format!("{session}\0{}", verdict.root.display());
    let earlier: Option<Seen> = memory::load(&name);
    let mut known = earlier.as_ref().map(|it| it.findings.clone()).unwrap_or_default();
    let is_told = |code: Code| code.is_claim() || code == Code::BreaksConvention;
    let findings = verdict.findings.iter().filter(|it| is_told(it.diagnostic.code));
    let new = new_findings(findings, known.clone());
    // A finding that goes is still remembered, since a half-typed file may only hide it for a while.
    known.extend(new.iter().map(|it| (it.path.clone(), it.subject())));
    let seen = Seen { commit: verdict.commit.clone(), findings: known };
    let is_kept = earlier.as_ref() == Some(&seen) || memory::save(&name, &seen).is_ok();
    let Some(earlier) = earlier.filter(|_| is_kept && moment != Moment::Start) else {
        return Vec::new();
    };

    let line = |finding: &&Located| {
        // After a checkout or a pull, someone else may have removed it.
        let is_own = matches!(moment, Moment::AfterTool(edited) if edited != Some(&finding.path))
            && earlier.commit == verdict.commit;
        tell(finding, is_own)
    };
    let rest = new.len().checked_sub(MAX_LINES).filter(|rest| *rest > 0);
    let rest = rest.map(|rest| format!("`agentsmap check` lists {rest} more."));
    new.iter().take(MAX_LINES).map(line).chain(rest).collect()
}

fn tell(finding: &Located, is_own_removal: bool) -> String {
    let Diagnostic { code, file, line, message, .. } = &finding.diagnostic;
    let name = &finding.covered;
    // Only the message says which file to edit in place of a generated one.
    let is_editable = !message.contains(Code::GENERATED);
    match (is_own_removal && code.is_dead() && is_editable, &finding.correction) {
        (true, Some(new)) => {
            format!(
                "You renamed `{name}` to `{new}`. {file}:{line} still names it. Update that line."
            )
        }
        (true, None) => {
            format!("You removed `{name}`. {file}:{line} still names it. Update that line.")
        }
        (false, _) => format!("{file}:{line}: {message}"),
    }
}
