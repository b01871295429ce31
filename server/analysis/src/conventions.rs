//! The conventions that hold at one place. Paths start at the project's root.

use std::path::Path;

use agentsmap_db::{File, Kind, project};
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_frameworks::conventions::{Habit, SECTIONS};
use agentsmap_manifest as manifest;
use agentsmap_protocol::{RelativePath, Section, normalize};
use serde::{Deserialize, Serialize};

use crate::Database;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Convention {
    pub section: Section,
    /// The folder, or the router's file, whose majority follows it.
    pub scope: RelativePath,
    /// A clause whose subject is the handlers, as in "are wrapped in `withShop`".
    pub summary: String,
    pub guards: Vec<Guard>,
    /// Another file whose handlers follow it.
    pub copy: Option<RelativePath>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Guard {
    pub name: String,
    /// It is a wrapper, and not a call in the handler.
    pub wraps: bool,
    /// A file, a folder or the name of a package. It is empty for a test that handlers make themselves.
    pub defined_in: String,
    pub options: Vec<String>,
}

impl Database {
    /// The conventions for a file or a folder, which need not exist. A package's code may be part of
    /// any app, so each is asked.
    pub fn conventions_at(&self, path: &Path) -> Vec<Convention> {
        let mut found = Vec::new();
        for &app in apps::all(self) {
            for new in SECTIONS.into_iter().filter_map(|it| convention(self, app, it, path)) {
                if !found.contains(&new) {
                    found.push(new);
                }
            }
        }
        found
    }
}

fn convention(db: &Database, app: AppId, section: Section, path: &Path) -> Option<Convention> {
    let own = project::in_app(db, app.root, path);
    let rule = apps::conventions(db, app, section).conventions.rule_for(&own)?;
    let holders = rule.folders.iter().filter(|it| Path::new(&own).starts_with(it));
    let in_app = |name: &str| normalize(&app.root.path(db).join(name));
    let relative = |name: &String| RelativePath::between(db.root(), &in_app(name));
    let guard = |habit: &Habit| {
        let is_file =
            !habit.home.is_empty() && *File::at(db, &in_app(&habit.home)).kind(db) != Kind::Missing;
        Guard {
            name: habit.name.clone(),
            wraps: habit.form.wraps(),
            defined_in: if is_file {
                relative(&habit.home).to_string()
            } else {
                habit.home.clone()
            },
            options: habit.options.clone(),
        }
    };
    Some(Convention {
        section,
        scope: relative(holders.max_by_key(|it| it.len())?),
        summary: manifest::conventions::habits(&rule.habits),
        guards: rule.habits.iter().map(guard).collect(),
        copy: rule.examples.iter().find(|it| **it != own).map(relative),
    })
}
