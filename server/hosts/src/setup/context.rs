//! AGENTS.md among the names of Gemini CLI's instruction files.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::json::Document;
use super::note::{Addition, Note};
use crate::scope::{read_json, strings};

pub(super) const PLACE: &str = "/context/fileName";
const OURS: &str = "AGENTS.md";
/// The host loads this file whatever the list says.
pub(crate) const DEFAULT: &str = "GEMINI.md";

/// AGENTS.md comes last, since the host saves what it learns in the first.
pub fn add(text: Option<&str>) -> Result<String> {
    let mut document = Document::parse(text.unwrap_or_default())?;
    document.ensure("", "context", &json!({}))?;
    match document.value.pointer(PLACE).cloned() {
        Some(names) if has_it(&names) => {}
        Some(Value::Array(_)) => document.add(PLACE, None, &json!(OURS))?,
        name => {
            document.set("/context", "fileName", &json!([name.unwrap_or(json!(DEFAULT)), OURS]))?
        }
    }
    Ok(document.text)
}

/// Takes AGENTS.md out only if the note says that `setup` put it there.
pub fn remove(text: &str, note: &Note) -> Result<String> {
    let mut document = Document::parse(text)?;
    let names =
        document.value.pointer(PLACE).and_then(Value::as_array).cloned().unwrap_or_default();
    let Some(index) = names.iter().rposition(|name| name == OURS).filter(|_| note.has_list())
    else {
        return Ok(text.to_owned());
    };
    let is_ours_alone = !document.has_comments(PLACE)?;
    match &names[..] {
        [name, last] if is_ours_alone && note.has(Addition::ListAroundName) && last == OURS => {
            document.set("/context", "fileName", name)?
        }
        [first, _] if is_ours_alone && note.has(Addition::List) && first == DEFAULT => {
            document.remove(PLACE)?;
            document.prune("/context", &note.kept)?;
        }
        _ => document.remove(&format!("{PLACE}/{index}"))?,
    }
    Ok(document.text)
}

/// Whether these settings name AGENTS.md.
pub fn is_listed(text: &str) -> bool {
    Document::parse(text).is_ok_and(|it| it.value.pointer(PLACE).is_some_and(has_it))
}

/// The names that this file of settings lists, or `None` if it leaves them to another.
pub(crate) fn names(settings: &Path) -> Option<Vec<String>> {
    let settings = read_json(settings)?;
    let names = settings.pointer(PLACE)?;
    Some(names.as_str().into_iter().chain(strings(names)).map(str::to_owned).collect())
}

/// The files in `root` that the user's `own` settings name, and that the `shared` list leaves out. The
/// host takes one list, and does not join them.
pub fn hidden(own: &Path, shared: &Path, root: &Path) -> Vec<String> {
    let Some((mut own, shared)) = names(own).zip(names(shared)) else { return Vec::new() };
    own.retain(|name| name != DEFAULT && !shared.contains(name) && root.join(name).exists());
    own
}

fn has_it(names: &Value) -> bool {
    names == OURS || names.as_array().is_some_and(|all| all.iter().any(|it| it == OURS))
}
