//! `agentsmap diff`.

use agentsmap_engine::terminal;
use agentsmap_protocol::{DiffOutput, Severity};
use anyhow::Result;

use super::Status;
use super::findings::Findings;
use super::project::{Project, Source, require_app};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  agentsmap diff\n  agentsmap diff --json")]
pub struct Arguments {
    #[command(flatten)]
    pub project: Project,
    /// Print the changes as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, source: Source<'_>) -> Result<Status> {
    let engine = source.settled(&arguments.project)?;
    let verdict = engine.verdict();
    require_app(verdict.has_apps, &verdict.root)?;
    let (changes, findings) = (engine.changes(), Findings::besides_drift(&verdict));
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

fn colour(line: &str) -> String {
    match line.as_bytes() {
        [b'+', ..] => format!("\x1b[32m{line}\x1b[0m"),
        [b'-', ..] => format!("\x1b[31m{line}\x1b[0m"),
        [b'@', ..] => format!("\x1b[36m{line}\x1b[0m"),
        _ => line.to_owned(),
    }
}
