//! `agentsmap init`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use agentsmap_engine::{Client, Options, Workspace, terminal, workspace};
use agentsmap_init::{self as init, FILE_NAME, Sources, Target, Template};
use agentsmap_protocol::{RelativePath, Severity};
use anyhow::Result;
use serde_json::json;

use super::Status;
use super::findings::Findings;
use super::generate::write_blocks;

const PATIENCE: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  agentsmap init\n  agentsmap init packages/api --template minimal"
)]
pub struct Arguments {
    /// A folder with its own manifest or README, or any folder inside the project
    #[arg(default_value = ".", hide_default_value = true)]
    folder: PathBuf,
    /// minimal, standard, enterprise, or the path of your own [default: the last used, or standard]
    #[arg(long)]
    template: Option<String>,
    #[command(flatten)]
    model: init::model::Flags,
    /// Print the file as it would be, without a new manifest, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Run none of the project's code: the manifest has only what the source shows
    #[arg(long)]
    no_eval: bool,
    /// Print what was learnt as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let root = init::find_folder(&arguments.folder)?;
    let target = Target::open(&root)?;
    let template = match &arguments.template {
        Some(choice) => Template::chosen(choice, &root)?,
        None => Template::remembered(target.template().as_deref(), &root)?,
    };
    let sources = Sources::read(&root);
    let claude = init::unmigrated(&sources);
    sources.problems.iter().for_each(terminal::warning);
    let context = init::model::refine(init::detect(&sources), &sources, &arguments.model);
    let introduction = template.render(&context, &sources, &target.other_text())?;

    let merged = target.write(&introduction, &template.name, arguments.dry_run, PATIENCE)?;
    let is_written = merged.has_changed && !arguments.dry_run;
    let mut written = Vec::from_iter(is_written.then(|| FILE_NAME.to_owned()));
    let mut status = Status::Fine;
    if !arguments.dry_run && workspace::is_app(&root) {
        let files;
        (status, files) = add_manifest(&root, !arguments.no_eval)?;
        let others = files.iter().filter(|file| !is_written || file.as_str() != FILE_NAME);
        written.extend(others.map(ToString::to_string));
    }

    if arguments.json {
        let mut output = json!({ "context": context, "written": written, "kept": merged.kept });
        if arguments.dry_run {
            output["markdown"] = String::from_utf8_lossy(&merged.text).into();
        }
        terminal::print_json(&output)?;
    } else if arguments.dry_run {
        terminal::print(String::from_utf8_lossy(&merged.text))?;
    } else {
        let mut report: String = written.iter().map(|file| format!("Wrote {file}\n")).collect();
        if written.is_empty() {
            report = format!("{FILE_NAME} is up to date\n");
        }
        if !merged.kept.is_empty() {
            report += &format!("Left as you have it: {}\n", merged.kept.join(", "));
        }
        terminal::print(report)?;
    }
    if let Some(file) = claude {
        terminal::log(format_args!("`agentsmap migrate` can bring over the text of {file}\n"));
    }
    Ok(status)
}

/// Writes the block as `generate` does. The introduction is already saved, even if this fails.
fn add_manifest(root: &Path, runs_modules: bool) -> Result<(Status, Vec<RelativePath>)> {
    let options = Options { runs_modules, ..Options::default() };
    let mut workspace = Workspace::open(root, &options, Some(Client::Command));
    let outcome = write_blocks(&mut workspace);
    workspace.abandon();
    let (verdict, writes) = match outcome {
        Ok(outcome) => outcome,
        Err(error) => {
            terminal::warning(format_args!(
                "the manifest is left for `agentsmap generate`: {error:#}"
            ));
            return Ok((Status::Fine, Vec::new()));
        }
    };
    let findings = Findings::besides_drift(&verdict);
    terminal::log(findings.excerpts(Severity::Warning));
    let is_refused = !writes.failed.is_empty() || verdict.has_refusals;
    let status = if is_refused { Status::CouldNotRun } else { findings.status(Severity::Error) };
    Ok((status, writes.written))
}
