//! `agentsmap guide`.

use std::path::PathBuf;

use agentsmap_engine::{Question, Snapshot, Workspace, terminal};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Status;
use super::project::Project;
use crate::guidance::Guidance;
use crate::paths;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  agentsmap guide app/api/teas/route.ts    What wraps the routes there, and a file to copy
  agentsmap guide worker/mail/index.ts     The files that change when one like it is added")]
pub struct Arguments {
    /// A file, which need not exist, or a folder. It starts at FOLDER, if that is given
    path: PathBuf,
    #[command(flatten)]
    pub project: Project,
    /// Print the facts and the text as a JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize, Deserialize)]
pub struct GuideAt(PathBuf);

impl Question for GuideAt {
    type Answer = Result<Guidance, String>;

    fn answer(&self, db: &Snapshot) -> Self::Answer {
        Guidance::at(db, &self.0).map_err(|error| format!("{error:#}"))
    }
}

pub fn run(arguments: &Arguments, workspace: &mut Workspace) -> Result<Status> {
    let path = paths::real(&arguments.project.real_folder()?.join(&arguments.path));
    let guidance = workspace.ask(&GuideAt(path))?.map_err(anyhow::Error::msg)?;
    if arguments.json {
        let mut facts = serde_json::to_value(&guidance)?;
        facts["text"] = json!(guidance.text());
        terminal::print_json(&facts)?;
    } else {
        terminal::print(guidance.text() + "\n")?;
    }
    Ok(Status::Fine)
}
