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
    doubts: Vec<String>,
}

impl Question for ListRows {
    type Answer = Rows;

    fn answer(&self, db: &Snapshot) -> Rows {
        let mut entries = items::all(db, Some(self.section));
        items::retain_by_use(&mut entries, &self.with, &self.without);
        let filter = self.filter.as_deref().unwrap_or_default().to_lowercase();
        let row = |entry: Entry<'_>| {
            let line = items::label(entry.guide) + &entry.line();
            line.to_lowercase().contains(&filter).then(|| (line + &entry.reason(), entry.facts))
        };
        let rows = entries.into_iter().filter_map(row);
        let doubts = items::doubts(db, |_, section| section == self.section);
        let unread = db.first_unread().map(str::to_owned);
        Rows { has_apps: db.has_apps(), rows: rows.collect(), unread, doubts }
    }
}

pub fn run(arguments: &Arguments, workspace: &mut Workspace) -> Result<Status> {
    let Rows { has_apps, rows, unread, doubts } = workspace.ask(&ListRows {
        section: arguments.section,
        filter: arguments.filter.clone(),
        with: arguments.with.clone(),
        without: arguments.without.clone(),
    })?;
    require_app(has_apps, workspace.root())?;
    if let Some(cause) = unread {
        terminal::warning(format_args!("the list may be partial: {cause}"));
    }
    doubts.iter().for_each(terminal::warning);
    if arguments.json {
        terminal::print_json(&rows.iter().map(|(_, facts)| facts).collect::<Vec<_>>())?;
    } else if rows.is_empty() {
        terminal::log(format_args!("No {} found.\n", arguments.section.noun()));
    } else {
        let mut lines: Vec<String> = rows.iter().map(|it| terminal::plain(&it.0) + "\n").collect();
        if let Some(first) = rows.iter().position(|it| it.1.get("undecided").is_some()) {
            let gap = if first == 0 { "" } else { "\n" };
            lines.insert(first, format!("{gap}{}\n", items::UNDECIDED));
        }
        terminal::print(lines.concat())?;
    }
    Ok(Status::Fine)
}

fn section_parser() -> impl TypedValueParser<Value = Section> {
    PossibleValuesParser::new(Section::ALL.map(Section::key))
        .try_map(|key| serde_json::from_value(key.into()))
}
