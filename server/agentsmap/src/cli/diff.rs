//! `agentsmap diff`.

use agentsmap_engine::{Judge, Planned, Verdict, Workspace, terminal};
use agentsmap_protocol::{Change, DiffOutput, Severity};
use anyhow::Result;
use similar::TextDiff;

use super::Status;
use super::findings::Findings;
use super::project::{Project, require_app};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  agentsmap diff\n  agentsmap diff --json")]
pub struct Arguments {
    #[command(flatten)]
    pub project: Project,
    /// Print the changes as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, workspace: &mut Workspace) -> Result<Status> {
    let verdict = Verdict::recall(workspace, Judge::Everything)
        .map_or_else(|| workspace.ask(&Judge::Everything), Ok)?;
    require_app(verdict.has_apps, &verdict.root)?;
    let changes: Vec<Change> = verdict.blocks.planned.iter().filter_map(change).collect();
    let findings = Findings::besides_drift(&verdict);
    if arguments.json {
        terminal::print_json(&DiffOutput {
            changes,
            diagnostics: Findings::all(&verdict).diagnostics(),
        })?;
    } else {
        terminal::log(findings.excerpts(Severity::Warning));
        if changes.is_empty() {
            terminal::log("`generate` would change nothing.\n");
        }
        let lines = changes.iter().flat_map(|change| change.diff.split_inclusive('\n'));
        terminal::print_styled(&lines.map(colour).collect::<String>())?;
    }
    Ok(findings.status(Severity::Error))
}

fn change(block: &Planned) -> Option<Change> {
    let old = block.seen.as_deref().unwrap_or_default();
    let new = String::from_utf8(block.block().apply(old.as_bytes()).ok()?).ok()?;
    let (from, to) = (format!("a/{}", block.file), format!("b/{}", block.file));
    let diff = TextDiff::from_lines(old, &new).unified_diff().header(&from, &to).to_string();
    block.differs.then(|| Change { file: block.file.clone(), diff })
}

fn colour(line: &str) -> String {
    match line.as_bytes() {
        [b'+', ..] => format!("\x1b[32m{line}\x1b[0m"),
        [b'-', ..] => format!("\x1b[31m{line}\x1b[0m"),
        [b'@', ..] => format!("\x1b[36m{line}\x1b[0m"),
        _ => line.to_owned(),
    }
}
