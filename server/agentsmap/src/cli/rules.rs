//! `agentsmap rules`.

use agentsmap_engine::{Question, Snapshot, Workspace, terminal};
use agentsmap_protocol::BindingRule;
use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Status;
use super::project::Project;

const EXAMPLE: &str = "Never install with npm. <!-- agentsmap:rule no-run=\"npm install\" -->";

#[derive(clap::Args)]
#[command(after_help = format!("A comment beside a sentence in AGENTS.md makes it binding:\n  {EXAMPLE}\n\nThe keys are no-run, no-edit and no-use, with in and except."))]
pub struct Arguments {
    #[command(flatten)]
    pub project: Project,
    /// Print the rules as a JSON array
    #[arg(long)]
    json: bool,
}

#[derive(Serialize, Deserialize)]
pub struct ListRules;

impl Question for ListRules {
    type Answer = Vec<BindingRule>;

    fn answer(&self, db: &Snapshot) -> Self::Answer {
        db.rules()
    }
}

pub fn run(arguments: &Arguments, workspace: &mut Workspace) -> Result<Status> {
    let rules = workspace.ask(&ListRules)?;
    match &rules[..] {
        _ if arguments.json => terminal::print_json(&rules),
        [] => {
            terminal::print(format!("No rule is binding. A comment makes one so:\n  {EXAMPLE}\n"))
        }
        _ => terminal::print(rules.iter().map(entry).collect::<String>()),
    }?;
    Ok(Status::Fine)
}

fn entry(rule: &BindingRule) -> String {
    let lists = [
        ("no-run", &rule.no_run),
        ("no-edit", &rule.no_edit),
        ("no-use", &rule.no_use),
        ("in", &rule.r#in),
        ("except", &rule.except),
    ];
    let keys = lists
        .iter()
        .flat_map(|(key, values)| values.iter().map(move |it| format!("{key}=\"{it}\"")));
    let lines = [
        format!("{}:{}: {}", rule.file, rule.line, rule.sentence),
        format!(
            "  {}: {}",
            keys.collect::<Vec<_>>().join(" "),
            BindingRule::state(rule.count.zip(rule.files))
        ),
    ];
    lines.iter().map(|line| terminal::plain(line) + "\n").collect()
}
