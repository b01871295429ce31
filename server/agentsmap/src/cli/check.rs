//! `agentsmap check`.

use agentsmap_engine::terminal;
use agentsmap_protocol::{CheckOutput, Severity};
use anyhow::Result;

use super::Status;
use super::findings::{Findings, github, sarif};
use super::project::{Project, require_app};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  agentsmap check\n  agentsmap check --format github --deny-warnings"
)]
pub struct Arguments {
    #[command(flatten)]
    project: Project,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// The same as --format json
    #[arg(long)]
    json: bool,
    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Github,
    Sarif,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let verdict = match arguments.project.recall()? {
        Some(verdict) => verdict,
        None => arguments.project.settled()?.lasting_verdict(),
    };
    require_app(verdict.has_apps || verdict.has_documents, &verdict.root)?;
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
