//! `agentsmap inventory`.

use agentsmap_engine::{Judge, Question, Snapshot, Verdict, Workspace, terminal};
use agentsmap_protocol::{Inventory, Severity, Unfollowed};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Status;
use super::findings::Findings;
use super::project::{Project, require_app};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  agentsmap inventory\n  agentsmap inventory --json | jq '.apps[0].routes'"
)]
pub struct Arguments {
    #[command(flatten)]
    pub project: Project,
    /// Print every fact, as JSON
    #[arg(long)]
    json: bool,
}

/// Asks for the inventory as JSON, and for each app's outline.
#[derive(Serialize, Deserialize)]
pub struct TakeInventory;

impl Question for TakeInventory {
    type Answer = (Verdict, Value, Vec<String>);

    fn answer(&self, db: &Snapshot) -> Self::Answer {
        let inventory: Inventory = db.inventory();
        (
            Verdict::of(db, Judge::Everything),
            serde_json::json!(inventory),
            inventory.apps.iter().map(outline).collect(),
        )
    }
}

pub fn run(arguments: &Arguments, workspace: &mut Workspace) -> Result<Status> {
    let (verdict, inventory, mut outlines) = workspace.ask(&TakeInventory)?;
    let has_something = verdict.has_apps || verdict.has_documents || !verdict.skipped.is_empty();
    require_app(has_something, &verdict.root)?;
    let findings = Findings::besides_drift(&verdict);
    if arguments.json {
        terminal::print_json(&inventory)?;
    } else {
        terminal::log(findings.excerpts(Severity::Warning));
        let skipped: String = verdict.skipped.iter().map(|it| terminal::plain(it) + "\n").collect();
        outlines.extend((!skipped.is_empty()).then_some(skipped));
        terminal::print(outlines.join("\n"))?;
    }
    Ok(findings.status(Severity::Error))
}

/// Each item on a line: its name, its main fact and its file.
fn outline(app: &agentsmap_protocol::App) -> String {
    let mut text = format!("{} app in {}\n", app.framework, app.root);
    for items in app.items().chunk_by(|a, b| a.section == b.section) {
        let shorten = |detail: &str| match detail.char_indices().nth(48) {
            Some((end, _)) => format!("{}…", &detail[..end]),
            None => detail.to_owned(),
        };
        let rows: Vec<_> =
            items.iter().map(|item| (item.name, shorten(&item.detail), item.file)).collect();
        let names = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0).min(60);
        let details = rows.iter().map(|row| row.1.chars().count()).max().unwrap_or(0);
        text += &format!("\n{}\n", items[0].section.heading());
        for (name, detail, file) in rows {
            let file = file.map(|file| file.as_str()).unwrap_or_default();
            text += terminal::plain(format_args!("  {name:names$}  {detail:details$}  {file}"))
                .trim_end();
            text.push('\n');
        }
    }
    if !app.partial.is_empty() {
        text += "\nNot followed\n";
    }
    for Unfollowed { section, file, reason } in &app.partial {
        text += &terminal::plain(format_args!("  {}  {file}: {reason}", section.key()));
        text.push('\n');
    }
    text
}
