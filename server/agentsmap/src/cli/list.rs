//! `agentsmap list`.

use agentsmap_engine::{Question, Snapshot, Workspace, terminal};
use agentsmap_protocol::Section;
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Status;
use super::project::{Project, require_app};
use crate::items::{self, Entry};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  agentsmap list routes /api/teams
  agentsmap list routes --without withAuth
  agentsmap list models --json")]
pub struct Arguments {
    /// Which items to list
    #[arg(value_parser = section_parser())]
    section: Section,
    /// Text that a row must hold, in any letter case
    filter: Option<String>,
    #[command(flatten)]
    pub project: Project,
    /// Only the items with a handler that has this wrapper or call; it may be repeated
    #[arg(long, value_name = "NAME")]
    with: Vec<String>,
    /// Only the items with a handler that lacks this wrapper or call; it may be repeated
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,
    /// Print every fact of each item, as a JSON array
    #[arg(long)]
    json: bool,
}

#[derive(Serialize, Deserialize)]
pub struct ListRows {
    section: Section,
    filter: Option<String>,
    with: Vec<String>,
    without: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Rows {
    has_apps: bool,
    /// Each item's line, and all of its facts.
    rows: Vec<(String, Value)>,
    /// An input that could not be read, with the cause and the fix.
    unread: Option<String>,
}

impl Question for ListRows {
    type Answer = Rows;

    fn answer(&self, db: &Snapshot) -> Rows {
        let mut entries = items::all(db, Some(self.section));
        items::retain_by_use(&mut entries, db, &self.with, &self.without);
        let row = |entry: Entry<'_>| (items::label(entry.guide) + &entry.line(), entry.facts);
        let filter = self.filter.as_deref().unwrap_or_default().to_lowercase();
        let rows = entries.into_iter().map(row).filter(|it| it.0.to_lowercase().contains(&filter));
        let unread = db.first_unread().map(str::to_owned);
        Rows { has_apps: db.has_apps(), rows: rows.collect(), unread }
    }
}

pub fn run(arguments: &Arguments, workspace: &mut Workspace) -> Result<Status> {
    let Rows { has_apps, rows, unread } = workspace.ask(&ListRows {
        section: arguments.section,
        filter: arguments.filter.clone(),
        with: arguments.with.clone(),
        without: arguments.without.clone(),
    })?;
    require_app(has_apps, workspace.root())?;
    if let Some(cause) = unread {
        terminal::warning(format_args!("the list may be partial: {cause}"));
    }
    if arguments.json {
        terminal::print_json(&rows.iter().map(|(_, facts)| facts).collect::<Vec<_>>())?;
    } else if rows.is_empty() {
        terminal::log(format_args!("No {} found.\n", arguments.section.noun()));
    } else {
        terminal::print(rows.iter().map(|it| terminal::plain(&it.0) + "\n").collect::<String>())?;
    }
    Ok(Status::Fine)
}

fn section_parser() -> impl TypedValueParser<Value = Section> {
    PossibleValuesParser::new(Section::ALL.map(Section::key))
        .try_map(|key| serde_json::from_value(key.into()))
}
