//! The names that a folder's files give to a task runner.

use std::collections::BTreeSet;

use agentsmap_db::history::Vocabulary;
use agentsmap_db::{File, Kind, tree};
use agentsmap_text::tasks::Runner;

use super::task_texts::Tool;
use crate::db::Db;

const MISE_FOLDERS: [&str; 3] = [".mise", "mise", ".config/mise"];
const MAX_DEPTH: usize = 6;

impl Tool {
    /// The kind of file, and what it calls a task.
    pub(super) fn nouns(self) -> (&'static str, &'static str) {
        match self {
            Self::Package => ("package.json", "script"),
            Self::Recipes(Runner::Make) => ("Makefile", "target"),
            Self::Recipes(Runner::Just) => ("justfile", "recipe"),
            Self::Task => ("Taskfile", "task"),
            Self::Mise => ("mise config", "task"),
            Self::Poe => ("pyproject.toml", "poe task"),
            Self::Taskipy => ("pyproject.toml", "taskipy task"),
        }
    }

    /// What to ask history for, if it can read this tool's files.
    pub(super) fn vocabulary(self) -> Option<Vocabulary> {
        match self {
            Self::Package => Some(Vocabulary::Scripts),
            Self::Recipes(runner) => Some(Vocabulary::Tasks(runner)),
            _ => None,
        }
    }
}

/// A `*` stands for any ending, so a lone one says that the files could not be read in full.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Names(BTreeSet<String>);

impl Names {
    pub fn may_have(&self, name: &str) -> bool {
        let mut starts = self.0.iter().filter_map(|it| it.split_once('*'));
        self.has(name) || starts.any(|(start, _)| name.starts_with(start))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str).filter(|it| !it.contains('*'))
    }

    fn add(&mut self, name: &str) {
        self.0.insert(name.to_owned());
    }

    fn doubt_if(&mut self, is_partial: bool) {
        self.0.extend(is_partial.then(|| "*".to_owned()));
    }
}

/// Each folder with a file for `tool`, and the tasks that it defines.
#[salsa::tracked]
pub(super) fn defined(db: &dyn Db, top: File, tool: Tool) -> Vec<(File, Names)> {
    let folders = tree::tree(db, top).folders.iter();
    folders.filter_map(|folder| Some((*folder, in_folder(db, *folder, tool)?))).collect()
}

fn in_folder(db: &dyn Db, folder: File, tool: Tool) -> Option<Names> {
    let entries = folder.entries(db).iter().filter(|it| tool.owns(&it.name));
    let mut files: Vec<File> = entries.map(|it| below(db, folder, &it.name)).collect();
    let mut names = Names::default();
    if tool == Tool::Mise {
        files.extend(mise_beside(db, folder, &mut names));
    }
    for file in &files {
        let read = file.text(db).and_then(|text| tool.read(file.name(db), text));
        let tasks = read.iter().flat_map(|it| &it.list);
        tasks.flat_map(|it| it.aliases.iter().chain([&it.name])).for_each(|it| names.add(it));
        names.doubt_if(read.is_none_or(|it| it.is_partial));
    }
    // These files serve other ends too, and a user's own config may hold the tasks.
    let is_shared = matches!(tool, Tool::Mise | Tool::Poe | Tool::Taskipy);
    (!names.0.is_empty() || !is_shared && !files.is_empty()).then_some(names)
}

fn below(db: &dyn Db, folder: File, path: &str) -> File {
    File::behind(db, &path.split('/').fold(folder.path(db).to_path_buf(), |it, name| it.join(name)))
}

/// Adds mise's file tasks, and returns its configs that lie in folders.
fn mise_beside(db: &dyn Db, folder: File, names: &mut Names) -> Vec<File> {
    let existing = |path: &str| {
        let has_start = tree::has_entry(db, folder, path.split('/').next()?);
        has_start.then(|| below(db, folder, path))
    };
    let mut configs = Vec::from_iter(existing(".config/mise.toml").filter(|it| it.is_file(db)));
    let mut tasks = Vec::from_iter(["mise-tasks", ".mise-tasks"].into_iter().filter_map(existing));
    for home in MISE_FOLDERS.into_iter().filter_map(existing) {
        tasks.push(below(db, home, "tasks"));
        for home in [home, below(db, home, "conf.d")] {
            let entries = home.entries(db).iter().filter(|it| it.name.ends_with(".toml"));
            configs.extend(entries.map(|it| below(db, home, &it.name)));
        }
    }
    tasks.into_iter().for_each(|it| file_tasks(db, it, "", names));
    configs
}

fn file_tasks(db: &dyn Db, folder: File, start: &str, names: &mut Names) {
    for entry in folder.entries(db) {
        let (file, name) = (below(db, folder, &entry.name), format!("{start}{}", entry.name));
        if entry.kind == Kind::Folder && start.matches(':').count() < MAX_DEPTH {
            file_tasks(db, file, &format!("{name}:"), names);
            continue;
        }
        names.doubt_if(file.text(db).is_none() || name.ends_with(".toml"));
        names.add(name.split('.').next().unwrap_or_default().trim_end_matches(":_default"));
        let lines = file.text(db).unwrap_or_default().lines();
        let headers = lines.filter(|it| it.to_lowercase().contains("mise") && it.contains("alias"));
        headers
            .flat_map(|it| it.split(['"', '\'']).skip(1).step_by(2))
            .for_each(|it| names.add(it));
    }
}
