//! `agentsmap list`.

use agentsmap_engine::terminal;
use agentsmap_protocol::Section;
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Status;
use super::project::{Project, Source, require_app};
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

pub fn run(arguments: &Arguments, source: Source<'_>) -> Result<Status> {
    let db = source.settled(&arguments.project)?.db();
    require_app(db.has_apps(), db.root())?;
    let mut entries = items::all(db, Some(arguments.section))?;
    items::retain_by_use(&mut entries, db, &arguments.with, &arguments.without);
    let line = |entry: &Entry<'_>| items::label(entry.guide) + &entry.line();
    if let Some(filter) = arguments.filter.as_ref().map(|it| it.to_lowercase()) {
        entries.retain(|entry| line(entry).to_lowercase().contains(&filter));
    }
    if let Some(cause) = db.first_unread() {
        terminal::warning(format_args!("the list may be partial: {cause}"));
    }
    if arguments.json {
        terminal::print_json(&entries.iter().map(|entry| &entry.facts).collect::<Vec<_>>())?;
    } else if entries.is_empty() {
        terminal::log(format_args!("No {} found.\n", arguments.section.noun()));
    } else {
        terminal::print(
            entries.iter().map(|it| terminal::plain(line(it)) + "\n").collect::<String>(),
        )?;
    }
    Ok(Status::Fine)
}

fn section_parser() -> impl TypedValueParser<Value = Section> {
    PossibleValuesParser::new(Section::ALL.map(Section::key))
        .try_map(|key| serde_json::from_value(key.into()))
}
