//! `agentsmap show`.

use std::path::{Path, PathBuf};

use agentsmap_analysis::Database;
use agentsmap_engine::{Question, Snapshot, Workspace, terminal};
use agentsmap_protocol::{RelativePath, Section, normalize};
use agentsmap_text::wording;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Status;
use super::project::{Project, require_app};
use crate::items::{self, Entry};
use crate::urls::path_of;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  agentsmap show /api/teas/sencha   The route that serves this URL
  agentsmap show Order              A model, an action, an env var or any other item
  agentsmap show lib/prices.ts      The routes that reach this file

Exit status: 1 if nothing matches.")]
pub struct Arguments {
    /// A URL, an item's name, or a file
    what: String,
    #[command(flatten)]
    pub project: Project,
    /// Print the facts as a JSON array
    #[arg(long)]
    json: bool,
}

#[derive(Serialize, Deserialize)]
pub struct LookUp {
    what: String,
    /// The user's working folder.
    here: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub struct Found {
    has_apps: bool,
    facts: Vec<Value>,
    notes: Vec<String>,
}

impl Question for LookUp {
    type Answer = Result<Found, String>;

    fn answer(&self, db: &Snapshot) -> Self::Answer {
        look_up(db, self.here.as_deref(), &self.what).map_err(|error| format!("{error:#}"))
    }
}

pub fn run(arguments: &Arguments, workspace: &mut Workspace) -> Result<Status> {
    let here = std::env::current_dir().and_then(dunce::canonicalize).ok();
    let question = LookUp { what: arguments.what.trim().to_owned(), here };
    let Found { has_apps, facts, notes } = workspace.ask(&question)?.map_err(anyhow::Error::msg)?;
    require_app(has_apps, workspace.root())?;
    if arguments.json {
        terminal::print_json(&facts)?;
    } else {
        terminal::print(facts.iter().map(outline).collect::<Vec<_>>().join("\n"))?;
    }
    terminal::log(notes.iter().map(|note| terminal::plain(note) + "\n").collect::<String>());
    Ok(if facts.is_empty() { Status::Findings } else { Status::Fine })
}

fn look_up(db: &Database, here: Option<&Path>, what: &str) -> Result<Found> {
    let (entries, file) = (items::all(db, None), file_named(db, here, what));
    let is_asked =
        |it: &&Entry<'_>| it.item.name == what || (file.is_some() && it.item.file == file.as_ref());
    let mut found: Vec<Value> =
        entries.iter().filter(is_asked).map(|it| it.facts.clone()).collect();
    let mut notes = Vec::new();
    if let Some(file) = &file {
        found.extend(items::routes_reaching(db, file));
    } else if what.starts_with('/') || what.contains("://") {
        let path = path_of(what)?;
        notes.extend(db.guides().into_iter().flat_map(|guide| guide.reroutes(&path)));
        // A route that an earlier one hides is shown after that one, which gets its requests.
        let mut serving = routes_serving(db, &entries, &path);
        serving.retain(|it| found.is_empty() || it["url"] != what && !path.contains([':', '*']));
        let is_hidden = db
            .guides()
            .into_iter()
            .flat_map(|it| it.find_route(&path))
            .all(|it| it.route.url != what);
        if found.is_empty() || is_hidden {
            found.splice(..0, serving);
        }
    }
    if found.is_empty() {
        let nearest = wording::nearest(what, entries.iter().map(|entry| entry.item.name));
        notes.insert(
            0,
            match file {
                Some(file) => format!("{file} defines no item, and no route imports it."),
                None => format!(
                    "Nothing is called `{what}`. {}",
                    wording::suggest(nearest, "`agentsmap list` gives the names.")
                ),
            },
        );
    }
    let is_found = |entry: &&Entry<'_>| {
        let is_it =
            |it: &Value| ["section", "app", "file"].iter().all(|key| it[key] == entry.facts[key]);
        found.iter().any(is_it)
    };
    notes.extend(items::notes_on(db, &entries.iter().filter(is_found).collect::<Vec<_>>()));
    Ok(Found { has_apps: db.has_apps(), facts: found, notes })
}

/// A path may start at the working folder, at the project's root, or at an app, as in its block.
fn file_named(db: &Database, here: Option<&Path>, what: &str) -> Option<RelativePath> {
    let starts = here.into_iter().chain([db.root()]).chain(db.app_folders());
    let path = starts.map(|start| normalize(&start.join(what))).find(|path| path.is_file())?;
    Some(RelativePath::between(db.root(), &path))
}

fn routes_serving(db: &Database, entries: &[Entry<'_>], path: &str) -> Vec<Value> {
    let matches = db.guides().into_iter().flat_map(|guide| guide.find_route(path));
    let described = matches.filter_map(|found| {
        let is_it = |Entry { item, .. }: &&Entry<'_>| {
            (item.section, item.name, item.file)
                == (Section::Routes, &found.route.url, Some(&found.route.file))
        };
        let mut facts = entries.iter().find(is_it)?.facts.clone();
        facts["params"] = Value::from_iter(found.params);
        Some(facts)
    });
    described.collect()
}

/// A line for each fact, and one more for each entry of a list of objects.
fn outline(facts: &Value) -> String {
    let mut text = String::new();
    for (key, value) in facts.as_object().into_iter().flatten().filter(|it| !is_empty(it.1)) {
        let lines =
            match value.as_array().filter(|all| all[0].is_object() || all.len() > MAX_IN_LINE) {
                Some(all) => [format!("{key}:")]
                    .into_iter()
                    .chain(all.iter().map(|it| format!("  {}", inline(it))))
                    .collect(),
                None => vec![format!("{key}: {}", inline(value))],
            };
        text.extend(lines.iter().map(|line| terminal::plain(line) + "\n"));
    }
    text
}

const MAX_IN_LINE: usize = 8;

fn inline(value: &Value) -> String {
    match value {
        Value::Null => agentsmap_protocol::UNKNOWN.to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(all) => all.iter().map(inline).collect::<Vec<_>>().join(", "),
        Value::Object(fields) => {
            let field = |(key, value): (&String, &Value)| match value {
                Value::Object(_) => format!("{key}: {value}"),
                _ => format!("{key}: {}", inline(value)),
            };
            let says_something = |(key, value): &(&String, &Value)| {
                !is_empty(value) && (*key != "doubted" || **value == true)
            };
            fields.iter().filter(says_something).map(field).collect::<Vec<_>>().join("; ")
        }
        other => other.to_string(),
    }
}

fn is_empty(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(|it| it.is_empty())
}
