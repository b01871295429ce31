//! The words in which an agent hears of findings.

use agentsmap_analysis::Located;
use agentsmap_protocol::{Code, Diagnostic};

const MAX_LINES: usize = 8;

pub(super) fn line(finding: &Located) -> String {
    let Diagnostic { file, line, message, .. } = &finding.diagnostic;
    format!("{file}:{line}: {message}")
}

/// The line for a finding that the agent caused by a change to another file.
pub(super) fn own_line(finding: &Located) -> String {
    let Diagnostic { code, file, line: number, message, .. } = &finding.diagnostic;
    // Only the message says which file to edit in place of a generated one.
    if !code.is_dead() || message.contains(Code::GENERATED) {
        return line(finding);
    }
    let name = &finding.covered;
    let deed = match &finding.correction {
        Some(new) => format!("You renamed `{name}` to `{new}`"),
        None => format!("You removed `{name}`"),
    };
    format!("{deed}. {file}:{number} still names it. Update that line.")
}

pub(super) fn list(mut lines: Vec<String>) -> String {
    if lines.len() > MAX_LINES {
        let rest = lines.split_off(MAX_LINES).len();
        lines.push(format!("`agentsmap check` lists {rest} more."));
    }
    lines.join("\n")
}

/// What sends an agent back. A subagent's last message is all that its caller gets.
pub(super) fn unfinished(lines: Vec<String>, is_subagent: bool) -> String {
    let end = if is_subagent { " Then give your whole report again." } else { "" };
    format!(
        "agentsmap: your changes left this open. Fix it, or say why it is right as it is. You will not be asked again.{end}\n{}",
        list(lines)
    )
}
