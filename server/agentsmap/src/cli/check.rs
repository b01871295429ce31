//! `agentsmap check`.

use agentsmap_analysis::new_findings;
use agentsmap_engine::{Engine, Verdict, terminal};
use agentsmap_protocol::{CheckOutput, Severity};
use anyhow::Result;

use super::Status;
use super::findings::{Findings, github, sarif};
use super::project::{Project, Source, require_app};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  agentsmap check\n  agentsmap check --since origin/main\n  agentsmap check --fix\n  agentsmap check --format github --deny-warnings"
)]
pub struct Arguments {
    #[command(flatten)]
    pub project: Project,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// The same as --format json
    #[arg(long)]
    json: bool,
    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// Report only what has broken since this branch, tag or commit
    #[arg(long, value_name = "REF")]
    since: Option<String>,
    /// Apply the fixes that are certain, such as a rename that git recorded
    #[arg(long)]
    fix: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Github,
    Sarif,
}

impl Arguments {
    pub fn is_plain(&self) -> bool {
        !self.fix && self.since.is_none()
    }
}

pub fn run(arguments: &Arguments, source: Source<'_>) -> Result<Status> {
    let verdict = if !arguments.is_plain() {
        narrowed_and_fixed(arguments, source)?
    } else if let Some(verdict) = source.recall(&arguments.project)? {
        verdict
    } else {
        source.settled(&arguments.project)?.lasting_verdict()
    };
    require_app(verdict.has_apps || verdict.has_documents, &verdict.root)?;
    if let Some(gap) = &verdict.history_gap {
        terminal::note(gap);
    }
    let findings = Findings::all(&verdict);
    match if arguments.json { Format::Json } else { arguments.format } {
        Format::Text => {
            terminal::print_styled(&(findings.excerpts(Severity::Hint) + &findings.summary()))
        }
        Format::Json => terminal::print_json(&CheckOutput { diagnostics: findings.diagnostics() }),
        Format::Github => terminal::print(github::annotations(&findings)),
        Format::Sarif => terminal::print_json(&sarif::log(&findings)),
    }?;
    Ok(findings.status(if arguments.deny_warnings { Severity::Warning } else { Severity::Error }))
}

/// The findings that are new since `--since`, and that `--fix` has left.
fn narrowed_and_fixed(arguments: &Arguments, source: Source<'_>) -> Result<Verdict> {
    let engine = source.settled(&arguments.project)?;
    let earlier =
        arguments.since.as_ref().map(|revision| engine.findings_at(revision)).transpose()?;
    let narrowed = |engine: &Engine| {
        let verdict = engine.verdict();
        let new = new_findings(&verdict.findings, earlier.clone().unwrap_or_default());
        Verdict { findings: new.into_iter().cloned().collect(), ..verdict }
    };
    if arguments.fix {
        for outcome in engine.correct(&narrowed(engine).findings) {
            match outcome {
                Ok(line) => terminal::note(format_args!("fixed {line}")),
                Err(error) => terminal::warning(format_args!("{error:#}")),
            }
        }
    }
    Ok(narrowed(engine))
}
