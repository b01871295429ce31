//! `agentsmap generate`.

use agentsmap_engine::workspace::trust::Trust;
use agentsmap_engine::{
    Judge, Keeper, Occasion, Permit, PlanBlocks, Question, Snapshot, Unanswered, Verdict,
    Workspace, Writes, terminal,
};
use agentsmap_protocol::{GenerateOutput, RelativePath, Severity};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Status;
use super::findings::Findings;
use super::project::{Project, require_app};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  agentsmap generate\n  agentsmap generate apps/shop --stdout")]
pub struct Arguments {
    #[command(flatten)]
    pub project: Project,
    /// Print the block's body, and write nothing
    #[arg(long)]
    stdout: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// Asks for the bodies of all blocks, as one text.
#[derive(Serialize, Deserialize)]
pub struct Bodies;

impl Question for Bodies {
    type Answer = String;

    fn answer(&self, db: &Snapshot) -> String {
        db.plan().bodies.join("\n")
    }
}

pub fn run(arguments: &Arguments, workspace: &mut Workspace) -> Result<Status> {
    let markdown = arguments.stdout.then(|| workspace.ask(&Bodies)).transpose()?;
    let (verdict, Writes { written, unchanged, failed, .. }) = match markdown {
        Some(_) => (workspace.ask(&Judge::Errors)?, Writes::default()),
        None => write_blocks(workspace)?,
    };
    require_app(verdict.has_apps, &verdict.root)?;
    let writes = !(written.is_empty() && unchanged.is_empty());
    let used = Trust { writes, runs: verdict.blocks.has_run_modules };
    arguments.project.record_trust(&verdict.root, used);

    let targets: Vec<&str> = written.iter().chain(&unchanged).map(RelativePath::as_str).collect();
    if !arguments.stdout {
        agentsmap_hosts::delivery::gaps(&verdict.root, &targets).iter().for_each(terminal::note);
    }
    let findings = Findings::besides_drift(&verdict);
    if arguments.json {
        let diagnostics = findings.diagnostics();
        terminal::print_json(&GenerateOutput { written, unchanged, markdown, diagnostics })?;
    } else {
        terminal::log(findings.excerpts(Severity::Error));
        let written = written.iter().map(|file| format!("Wrote {file}\n"));
        let unchanged = unchanged.iter().map(|file| format!("{file} is up to date\n"));
        let held = verdict.held.iter().map(|folder| match folder.as_str() {
            "." => "Left the block as it was\n".to_owned(),
            folder => format!("Left the block in {folder} as it was\n"),
        });
        terminal::print(
            markdown.unwrap_or_else(|| written.chain(unchanged).chain(held).collect()),
        )?;
    }
    let is_refused = !failed.is_empty() || (verdict.has_refusals && !arguments.stdout);
    Ok(if is_refused {
        Status::CouldNotRun
    } else if arguments.stdout && !verdict.held.is_empty() {
        // The printed Markdown is incomplete, and the exit status must tell the caller so.
        Status::Findings
    } else {
        findings.status(Severity::Error)
    })
}

/// Writes every block, says what the user must hear of that, and gives the verdict afterwards.
pub fn write_blocks(workspace: &mut Workspace) -> Result<(Verdict, Writes), Unanswered> {
    let recalled = Verdict::recall(workspace, Judge::Errors);
    let known = recalled.as_ref().map(|verdict| verdict.blocks.clone());
    let blocks = known.map_or_else(|| workspace.ask(&PlanBlocks), Ok)?;
    let (mut keeper, permit) = (Keeper::afresh(), Permit::of(Occasion::Command, true));
    let mut writes = keeper.keep(workspace, &blocks, &permit);
    // A monorepo's index lists an app only once that has its block.
    if blocks.planned.iter().any(|block| block.is_first && block.home != workspace.root()) {
        let blocks = workspace.ask(&PlanBlocks)?;
        for file in keeper.keep(workspace, &blocks, &permit).written {
            writes.unchanged.retain(|it| *it != file);
            writes.written.extend((!writes.written.contains(&file)).then_some(file));
        }
    }
    writes.notices.iter().for_each(terminal::warning);
    writes.new_troubles.iter().for_each(terminal::error);
    let unchanged = recalled.filter(|_| writes.written.is_empty());
    Ok((unchanged.map_or_else(|| workspace.ask(&Judge::Errors), Ok)?, writes))
}
