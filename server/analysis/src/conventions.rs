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
    /// It is a wrapper, and not a call or a test in the handler.
    pub wraps: bool,
    /// A file, a folder or the name of a package. A test that the handler makes itself has none.
    pub defined_in: Option<String>,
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
        let is_package = *File::at(db, &in_app(&habit.home)).kind(db) == Kind::Missing;
        let home = if is_package { habit.home.clone() } else { relative(&habit.home).to_string() };
        Guard {
            name: habit.name.clone(),
            wraps: habit.form.wraps(),
            defined_in: (!habit.home.is_empty()).then_some(home),
            options: habit.options.clone(),
        }
    };
    let scope = holders.max_by_key(|it| it.len())?;
    // One rule may hold in several folders, and a file from this one is the closer model.
    let others = rule.examples.iter().filter(|it| **it != own);
    let copy = others.min_by_key(|it| !Path::new(it).starts_with(scope));
    Some(Convention {
        section,
        scope: relative(scope),
        summary: manifest::conventions::habits(&rule.habits),
        guards: rule.habits.iter().map(guard).collect(),
        copy: copy.map(relative),
    })
}
