//! A change to one file of settings, which can be tried out before it is made.

use std::cell::RefCell;
use std::path::PathBuf;

use agentsmap_engine::terminal;
use agentsmap_hosts::setup::file;
use agentsmap_hosts::setup::note::{Addition, Note};
use anyhow::{Context, Result};
use similar::TextDiff;

pub type Change<'a> = Box<dyn Fn(Option<&str>) -> Result<Option<String>> + 'a>;

pub struct Edit<'a> {
    pub what: &'static str,
    pub path: PathBuf,
    pub change: Change<'a>,
}

type Rehearsal<'a> = (&'a Edit<'a>, Option<String>, Option<String>);

/// Works out each file's text before and after, so that one bad file stops all writes.
pub fn rehearse<'a>(edits: &'a [Edit<'a>]) -> Result<Vec<Rehearsal<'a>>> {
    let rehearse = |edit: &'a Edit<'a>| {
        let texts =
            file::read(&edit.path).and_then(|old| Ok(((edit.change)(old.as_deref())?, old)));
        let (new, old) = texts.with_context(|| format!("left {} alone", edit.path.display()))?;
        Ok((edit, old, new))
    };
    edits.iter().map(rehearse).collect()
}

/// Makes the change, and notes it for `remove`.
pub fn apply(edit: &Edit) -> Result<()> {
    let (note, texts) = (Note::of(&edit.path), RefCell::default());
    let has_changed = file::update(&edit.path, |old| {
        let new = (edit.change)(old)?;
        texts.replace((old.map(str::to_owned), new.clone()));
        Ok(new)
    })?;
    let (old, new) = texts.into_inner();
    if has_changed && let Err(error) = note.record(&edit.path, old.as_deref(), new.as_deref()) {
        terminal::warning(format_args!(
            "{error:#}. Without that note, `agentsmap remove` leaves some lines for you to delete"
        ));
    }
    Ok(())
}

pub fn show(edit: &Edit, old: Option<String>, new: Option<String>) -> Result<()> {
    let (old, new) = (old.unwrap_or_default(), new.unwrap_or_default());
    // The diff shows no context, because the neighbouring lines may hold API keys.
    let diff = TextDiff::from_lines(&old, &new).unified_diff().context_radius(0).to_string();
    terminal::print(format_args!("Would change {} in {}\n{diff}", edit.what, edit.path.display()))
}

/// Deletes the file with its last entry, unless the file was there before `setup`.
pub fn removal<'a>(
    what: &'static str,
    path: PathBuf,
    remove: impl Fn(&str, &Note) -> Result<String> + 'a,
) -> Edit<'a> {
    let note = Note::of(&path);
    let change = move |old: Option<&str>| {
        let Some(old) = old else { return Ok(None) };
        let new = remove(old, &note)?;
        if new == old {
            return Ok(Some(new));
        } else if ["", "{}"].contains(&new.trim()) && note.kept.is_empty() {
            return Ok(None);
        }
        let bare = new.strip_suffix("{}\n").filter(|_| note.has(Addition::Braces));
        Ok(Some(bare.unwrap_or(&new).to_owned()))
    };
    Edit { what, path, change: Box::new(change) }
}
