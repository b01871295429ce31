//! `agentsmap generate`.

use std::time::Duration;

use agentsmap_engine::workspace::log::{self, Kind};
use agentsmap_engine::{Verdict, Writes, terminal};
use agentsmap_protocol::{GenerateOutput, RelativePath, Severity};
use anyhow::Result;

use super::Status;
use super::findings::Findings;
use super::project::{Project, Source, require_app};

/// How long to wait for another program to finish with a target.
const PATIENCE: Duration = Duration::from_secs(5);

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

pub fn run(arguments: &Arguments, source: Source<'_>) -> Result<Status> {
    let (verdict, Writes { written, unchanged, failed }, markdown) = generate(arguments, source)?;
    require_app(verdict.has_apps, &verdict.root)?;
    arguments.project.record_trust(&verdict.root);

    let targets: Vec<&str> = written.iter().chain(&unchanged).map(RelativePath::as_str).collect();
    if !arguments.stdout {
        agentsmap_hosts::delivery::gaps(&verdict.root, &targets).iter().for_each(terminal::note);
    }
    let findings = Findings::besides_drift(&verdict);
    if arguments.json {
        let diagnostics = findings.diagnostics();
        terminal::print_json(&GenerateOutput { written, unchanged, markdown, diagnostics })?;
    } else {
        terminal::log(findings.excerpts(Severity::Warning));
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
    for (file, failure) in &failed {
        let message = format!("cannot write {file}: {failure}");
        log::record(Kind::Notice, &verdict.root, &message);
        terminal::error(message);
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

/// Also returns the block's Markdown, if `--stdout` asks for it.
fn generate(
    arguments: &Arguments,
    source: Source<'_>,
) -> Result<(Verdict, Writes, Option<String>)> {
    if !arguments.stdout
        && let Some(verdict) = source.recall(&arguments.project)?.filter(|it| it.is_written)
    {
        let writes = Writes { unchanged: verdict.outputs.clone(), ..Writes::default() };
        return Ok((verdict, writes, None));
    }
    let engine = source.settled(&arguments.project)?;
    let is_first = engine.db().plan().outputs.iter().any(|output| output.is_first);
    let mut writes = engine.write(PATIENCE, |_| !arguments.stdout);
    // A monorepo's index lists a new app only once that has its block.
    if is_first && !arguments.stdout {
        let Writes { written, mut unchanged, failed } = engine.write(PATIENCE, |_| true);
        writes.written.extend(
            written.into_iter().filter(|it| !writes.written.contains(it)).collect::<Vec<_>>(),
        );
        unchanged.retain(|file| !writes.written.contains(file));
        (writes.unchanged, writes.failed) = (unchanged, failed);
    }
    Ok((
        engine.lasting_verdict(),
        writes,
        arguments.stdout.then(|| engine.db().plan().bodies.join("\n")),
    ))
}
