//! Reads and changes a user's text file, such as settings, behind any links and past any BOM.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use super::swap::{self, Failure};
use crate::git;

pub const BOM: &str = "\u{feff}";
pub const PATIENCE: Duration = Duration::from_secs(2);
const MAX_BYTES: u64 = 256 << 20;

/// Replaces the file with what `edit` makes of it. `None` is no file.
pub fn update(path: &Path, edit: impl Fn(Option<&str>) -> Result<Option<String>>) -> Result<bool> {
    let outcome = swap::update(&real(path), PATIENCE, |old| {
        let edited = || {
            let bom = if old.is_some_and(|old| old.starts_with(BOM.as_bytes())) { BOM } else { "" };
            let new = edit(old.map(decode).transpose()?)?;
            // A linked file is emptied instead of deleted, so that the link does not dangle.
            let new = new.or_else(|| old.filter(|_| link(path).is_some()).map(|_| blank(path)));
            anyhow::Ok(new.map(|new| format!("{bom}{new}").into_bytes()))
        };
        edited().map_err(|error| Failure::Refused(format!("{error:#}")))
    });
    outcome.with_context(|| format!("cannot change {}", path.display()))
}

pub fn read(path: &Path) -> Result<Option<String>> {
    let path = &real(path);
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
        let Some(target) = link(&path) else { break };
        path = path.parent().unwrap_or(&path).join(target);
    }
    dunce::canonicalize(&path).unwrap_or(path)
}

fn link(path: &Path) -> Option<PathBuf> {
    fs::read_link(path).ok().or_else(|| git::link_as_text(path))
}

fn blank(path: &Path) -> String {
    if path.extension().is_some_and(|it| it == "json") { "{}\n" } else { "" }.to_owned()
}

/// Refuses other encodings, because writing such a file back as UTF-8 would change the user's text.
pub fn decode(bytes: &[u8]) -> Result<&str> {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text = text.context("it is not UTF-8. Save it as UTF-8")?;
    Ok(text.strip_prefix(BOM).unwrap_or(text))
}
