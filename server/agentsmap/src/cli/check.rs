//! `agentsmap check`.

use agentsmap_analysis::new_findings;
use agentsmap_engine::writer::text_file;
use agentsmap_engine::{
    Correct, Correction, FindingsAt, Judge, Occasion, Permit, Review, Verdict, Workspace, terminal,
};
use agentsmap_protocol::{CheckOutput, Severity};
use anyhow::{Result, ensure};

use super::Status;
use super::findings::{Findings, github, sarif};
use super::project::{Project, require_app};

#[derive(clap::Args)]
#[command(after_help = "\
It compares the paths, names, commands and versions in AGENTS.md, CLAUDE.md and rule files with the
code, in any language. In a web app, it also reports mistakes in routes and a stale block.

Examples:
  agentsmap check
  agentsmap check --since origin/main
  agentsmap check --fix
  agentsmap check --format github --deny-warnings")]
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

pub fn run(arguments: &Arguments, workspace: &mut Workspace) -> Result<Status> {
    let earlier = match &arguments.since {
        Some(revision) => {
            workspace.ask(&FindingsAt(revision.clone()))?.map_err(anyhow::Error::msg)?
        }
        None => Vec::new(),
    };
    if arguments.fix {
        for correction in workspace.ask(&Correct(earlier.clone()))? {
            match apply(&correction) {
                Ok(()) => correction
                    .summaries
                    .iter()
                    .for_each(|it| terminal::note(format_args!("fixed {it}"))),
                Err(error) => terminal::warning(format_args!("{error:#}")),
            }
            workspace.refresh(Some(&[correction.path].into()));
        }
    }
    let mut verdict = Verdict::recall(workspace, Judge::Everything)
        .map_or_else(|| workspace.ask(&Judge::Everything), Ok)?;
    verdict.findings = new_findings(&verdict.findings, earlier).into_iter().cloned().collect();
    require_app(verdict.has_apps || verdict.has_documents, &verdict.root)?;
    if let Some(revision) = arguments.since.clone() {
        let review = Review { revision, findings: verdict.findings };
        verdict.findings = workspace.ask(&review)?.map_err(anyhow::Error::msg)?;
    }
    if let Some(gap) = &verdict.history_gap {
        terminal::note(gap);
    }
    let findings = Findings::all(&verdict);
    match if arguments.json { Format::Json } else { arguments.format } {
        Format::Text => {
            if arguments.since.is_none() && awaits_first_block(&verdict) {
                terminal::note(
                    "`agentsmap generate` would write a block that maps your code for agents. \
                     `agentsmap diff` shows it first",
                );
            }
            terminal::print_styled(&(findings.excerpts(Severity::Hint) + &findings.summary()))
        }
        Format::Json => terminal::print_json(&CheckOutput { diagnostics: findings.diagnostics() }),
        Format::Github => terminal::print(github::annotations(&findings)),
        Format::Sarif => terminal::print_json(&sarif::log(&findings)),
    }?;
    Ok(findings.status(if arguments.deny_warnings { Severity::Warning } else { Severity::Error }))
}

/// Whether the project could have a block, has none, and gets no finding for that.
fn awaits_first_block(verdict: &Verdict) -> bool {
    let planned = &verdict.blocks.planned;
    !planned.is_empty() && verdict.held.is_empty() && planned.iter().all(|it| !it.is_expected)
}

fn apply(Correction { path, old, new, .. }: &Correction) -> Result<()> {
    let is_allowed = Permit::of(Occasion::Command, true).allows_fix(path).is_ok();
    let fix = |now: Option<&str>| {
        ensure!(is_allowed, "an editor has unsaved edits in it. Save it, and run this again");
        ensure!(now == Some(old), "it has just changed. Run this again");
        Ok(Some(new.clone()))
    };
    text_file::update(path, fix).map(drop)
}
