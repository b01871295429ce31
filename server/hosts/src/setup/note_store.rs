//! Keeps each file's [`Note`] in the user's state folder, and up to date with the file.

use std::fs;
use std::path::{Path, PathBuf};

use agentsmap_engine::workspace::user;
use anyhow::{Context, Result};
use serde_json::Value;

use super::json::Document;
use super::note::{Addition, Note};
use super::program::NAME;
use super::{context, file, hooks};
use crate::import;

impl Note {
    pub fn of(path: &Path) -> Self {
        let stored = place(path).ok().and_then(|place| fs::read(place).ok()).unwrap_or_default();
        let mut note = match serde_json::from_slice(&stored) {
            Ok(states) => Self::from_states(states, path),
            Err(_) => serde_json::from_slice(&stored).unwrap_or_default(),
        };
        // A file that is named after agentsmap is ours in any clone.
        note.added.extend(path.file_stem().filter(|it| *it == NAME).map(|_| Addition::Version));
        note
    }

    /// Brings the note up to date with a change that agentsmap has made to the file.
    pub fn record(mut self, path: &Path, before: Option<&str>, after: Option<&str>) -> Result<()> {
        let (old, new) = (before.unwrap_or_default(), after.unwrap_or_default());
        self.added.retain(|it| it.is_in(old));
        if self.added.is_empty() && !old.contains(NAME) {
            self.kept = Vec::from_iter(before.map(|_| String::new()));
        }
        // A container that a removal has just emptied is not the user's.
        if new.len() > old.len() {
            collect_empties(&settings(old), "", &mut self.kept);
        }
        self.added.extend(Addition::possible(before).filter(|it| !it.is_in(old)));
        self.added.retain(|it| it.is_in(new));
        let place = place(path)?;
        if self.added.is_empty() && !new.contains(NAME) {
            fs::remove_file(place).ok();
            return Ok(());
        }
        let text = serde_json::to_string(&self)?;
        (place.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| fs::write(&place, text))
            .with_context(|| format!("cannot write {}", place.display()))
    }

    /// Reads a note that is a plain list of what the file had before `setup`.
    fn from_states(mut kept: Vec<String>, path: &Path) -> Self {
        let text = file::read(path).ok().flatten().unwrap_or_default();
        let had = |state: &str| kept.iter().any(|it| it == state);
        let version = if had("") { Addition::VersionBesideHooks } else { Addition::Version };
        let list = [
            (had("context with one name"), Addition::ListAroundName),
            (had("context with a list"), Addition::NameInList),
            (had("context with no name") || kept.is_empty(), Addition::List),
        ];
        // An MCP entry alone left such a note too. The list was added together with the hooks.
        let has_list = hooks::read(&text).is_ok_and(|it| it.0.iter().any(hooks::Hook::is_ours))
            && !had("context with AGENTS.md");
        let list = list.into_iter().find(|it| it.0 && has_list).map(|it| it.1);
        let all = [Some(Addition::Import), (!had("/version")).then_some(version), list];
        kept.retain(|it| it.is_empty() || it.starts_with('/') && it != "/version");
        Self { kept, added: all.into_iter().flatten().filter(|it| it.is_in(&text)).collect() }
    }
}

impl Addition {
    /// The form that each addition takes in a file with this text.
    fn possible(text: Option<&str>) -> impl Iterator<Item = Self> {
        let has_hooks = hooks::read(text.unwrap_or_default()).is_ok_and(|it| !it.0.is_empty());
        let version = if has_hooks { Self::VersionBesideHooks } else { Self::Version };
        let list = match settings(text.unwrap_or_default()).pointer(context::PLACE) {
            None => Self::List,
            Some(Value::Array(_)) => Self::NameInList,
            Some(_) => Self::ListAroundName,
        };
        [version, list, Self::Import].into_iter().chain(text.map(|_| Self::Braces))
    }

    fn is_in(self, text: &str) -> bool {
        match self {
            Self::Braces => Document::parse(text).is_ok_and(|it| it.text == text),
            Self::Version | Self::VersionBesideHooks => !settings(text)["version"].is_null(),
            Self::List | Self::ListAroundName | Self::NameInList => context::is_listed(text),
            Self::Import => !import::find(text, &import::OF_SIBLING).is_empty(),
        }
    }
}

fn settings(text: &str) -> Value {
    Document::parse(text).map(|document| document.value).unwrap_or_default()
}

fn collect_empties(value: &Value, pointer: &str, found: &mut Vec<String>) {
    for (key, value) in value.as_object().into_iter().flatten() {
        let inner = format!("{pointer}/{key}");
        if value.as_array().is_some_and(Vec::is_empty)
            || value.as_object().is_some_and(|object| object.is_empty())
        {
            found.push(inner);
        } else if inner == "/hooks" {
            collect_empties(value, &inner, found);
        }
    }
}

fn place(path: &Path) -> Result<PathBuf> {
    Ok(user::state_folder()?.join("setup").join(user::key(path)))
}
