//! Reads and changes another program's text file, behind any links and past any BOM.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use agentsmap_engine::workspace::user;
use agentsmap_engine::writer::{self, Failure};
use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use super::json::Document;

pub const BOM: &str = "\u{feff}";
pub const PATIENCE: Duration = Duration::from_secs(2);
const MAX_BYTES: u64 = 256 << 20;

/// Replaces the file with what `edit` makes of it. `None` is no file.
pub fn update(path: &Path, edit: impl Fn(Option<&str>) -> Result<Option<String>>) -> Result<bool> {
    let outcome = writer::update(&real(path), PATIENCE, |old| {
        let edited = || {
            let bom = if old.is_some_and(|old| old.starts_with(BOM.as_bytes())) { BOM } else { "" };
            let new = edit(old.map(decode).transpose()?)?;
            // A link keeps something to point at.
            let new = new.or_else(|| old.filter(|_| path.is_symlink()).map(|_| blank(path)));
            anyhow::Ok(new.map(|new| format!("{bom}{new}").into_bytes()))
        };
        edited().map_err(|error| Failure::Refused(format!("{error:#}")))
    });
    outcome.with_context(|| format!("cannot change {}", path.display()))
}

pub fn read(path: &Path) -> Result<Option<String>> {
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(anyhow!("{}. Check its folder", error.kind())),
        Ok(metadata) => {
            ensure!(metadata.is_file(), "it is not a regular file. Move it away");
            ensure!(metadata.len() <= MAX_BYTES, "it is over 256 MiB. Shorten it");
            let bytes = fs::read(path).map_err(|it| anyhow!("{}. Make it readable", it.kind()))?;
            Ok(Some(decode(&bytes)?.to_owned()))
        }
    }
}

/// Where the links lead, even if nothing is there yet.
pub fn real(path: &Path) -> PathBuf {
    let mut path = path.to_path_buf();
    for _ in 0..40 {
        let Ok(target) = fs::read_link(&path) else { break };
        path = path.parent().unwrap_or(&path).join(target);
    }
    dunce::canonicalize(&path).unwrap_or(path)
}

/// Notes the empty objects and arrays that a file has before we fill them, so that `remove` can
/// tell them from ours. The file itself is `""`.
pub fn note_empties(path: &Path, text: Option<&str>) {
    let mut found = match text {
        // An earlier run may have made the file, or filled some.
        Some(text) if text.contains(super::program::NAME) => empties(path),
        Some(_) => vec![String::new()],
        None => Vec::new(),
    };
    if let Some(document) = text.and_then(|text| Document::parse(text).ok()) {
        collect_empties(&document.value, "", &mut found);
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

fn blank(path: &Path) -> String {
    if path.extension().is_some_and(|it| it == "json") { "{}\n" } else { "" }.to_owned()
}

pub(super) fn decode(bytes: &[u8]) -> Result<&str> {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text = text.context("it is not UTF-8. Save it as UTF-8")?;
    Ok(text.strip_prefix(BOM).unwrap_or(text))
}
