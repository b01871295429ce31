//! Reads and changes a host's settings, and remembers what was empty in them.

use std::fs;
use std::path::{Path, PathBuf};

use agentsmap_engine::workspace::user;
use serde_json::Value;

use super::json::Document;
use super::program::NAME;

pub use agentsmap_engine::writer::text_file::{BOM, PATIENCE, decode, read, real, update};

/// Notes the empty objects and arrays that a file has before we fill them, so that `remove` can
/// tell them from ours. The file itself is `""`.
pub fn note_empties(path: &Path, text: Option<&str>) {
    let mut found = match text {
        // An earlier run may have made the file, or filled some.
        Some(text) if text.contains(NAME) => empties(path),
        Some(_) => vec![String::new()],
        None => Vec::new(),
    };
    if let Some(document) = text.and_then(|text| Document::parse(text).ok()) {
        collect_empties(&document.value, "", &mut found);
        let is_untouched = !document.text.contains(NAME);
        found.extend(
            (is_untouched && !document.value["version"].is_null()).then(|| "/version".to_owned()),
        );
        found.extend(super::context::state(&document.value, is_untouched).map(str::to_owned));
    }
    let Some(note) = note(path) else { return };
    // Without the note, `remove` only tidies a little more.
    note.parent().map(fs::create_dir_all);
    fs::write(note, Value::from(found).to_string()).ok();
}

pub fn empties(path: &Path) -> Vec<String> {
    let note = note(path).and_then(|note| fs::read(note).ok());
    note.and_then(|note| serde_json::from_slice(&note).ok()).unwrap_or_default()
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

fn note(path: &Path) -> Option<PathBuf> {
    Some(user::state_folder().ok()?.join("setup").join(user::key(path)))
}
