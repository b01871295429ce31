//! `agentsmap generate`.

use agentsmap_engine::workspace::trust::Trust;
use agentsmap_engine::{
    Judge, Keeper, Occasion, Permit, PlanBlocks, Question, Snapshot, Unanswered, Verdict,
    Workspace, Writes, terminal,
};
use agentsmap_protocol::{GenerateOutput, RelativePath, Severity, Skipped};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Status;
use super::findings::Findings;
use super::project::{Project, require_app};

/// The most lines that tell of written files. A monorepo may have hundreds, which `--json` lists.
const MAX_NAMED: usize = 6;

#[derive(clap::Args)]
#[command(after_help = "\
The block is a short map of a web app, between two markers. Your text outside it never changes.

Examples:
  agentsmap generate
  agentsmap generate apps/shop --stdout")]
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
    tell_of_skipped(&verdict.skipped);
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
        terminal::print(markdown.unwrap_or_else(|| summary(&verdict, &written, &unchanged)))?;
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

fn tell_of_skipped(skipped: &[Skipped]) {
    skipped.iter().take(MAX_NAMED).for_each(terminal::note);
    if let Some(rest) = skipped.len().checked_sub(MAX_NAMED).filter(|rest| *rest > 0) {
        terminal::note(format_args!("`agentsmap inventory` names {rest} more that are not mapped"));
    }
}

/// Says in a few lines what was written, and what was not.
fn summary(verdict: &Verdict, written: &[RelativePath], unchanged: &[RelativePath]) -> String {
    let wrote = |file: &RelativePath| {
        let block = verdict.blocks.planned.iter().find(|block| block.file == *file);
        match block.and_then(|block| block.body.as_deref()) {
            Some(body) => format!("Wrote {file}: {}", outline(body)),
            None => format!("Wrote {file}"),
        }
    };
    let named = if written.len() > MAX_NAMED { MAX_NAMED - 1 } else { written.len() };
    let mut lines: Vec<String> = written[..named].iter().map(wrote).collect();
    if named < written.len() {
        lines.push(format!("Wrote {} more files", written.len() - named));
    }
    match unchanged {
        [] => {}
        [file] => lines.push(format!("{file} is up to date")),
        files => lines.push(format!("{} files are up to date", files.len())),
    }
    lines.extend(verdict.held.iter().map(|folder| match folder.as_str() {
        "." => "Left the block as it was".to_owned(),
        folder => format!("Left the block in {folder} as it was"),
    }));
    lines.iter().map(|line| terminal::plain(line) + "\n").collect()
}

/// Gives a block's size and its headings.
fn outline(body: &str) -> String {
    let size = format!("a block of {:.1} KB", body.len() as f64 / 1024.0);
    let headings: Vec<&str> = body.lines().filter_map(|line| line.strip_prefix("## ")).collect();
    if headings.is_empty() { size } else { format!("{size} ({})", headings.join(", ")) }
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
