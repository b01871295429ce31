//! AGENTS.md among the names of Gemini CLI's instruction files.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::json::Document;
use crate::scope::{read_json, strings};

const PLACE: &str = "/context/fileName";
const OURS: &str = "AGENTS.md";
/// What `setup` may find there, as it notes it for `remove`.
const HAD_NONE: &str = "context with no name";
const HAD_IT: &str = "context with AGENTS.md";
const HAD_NAME: &str = "context with one name";
const HAD_LIST: &str = "context with a list";

/// AGENTS.md comes last, since the host saves what it learns in the first.
pub fn add(text: Option<&str>) -> Result<String> {
    let mut document = Document::parse(text.unwrap_or_default())?;
    document.ensure("", "context", &json!({}))?;
    match document.value.pointer(PLACE).cloned() {
        Some(names) if has_it(&names) => {}
        Some(Value::Array(_)) => document.add(PLACE, None, &json!(OURS))?,
        name => document.set(
            "/context",
            "fileName",
            &json!([name.unwrap_or(json!("GEMINI.md")), OURS]),
        )?,
    }
    Ok(document.text)
}

pub fn remove(text: &str, kept: &[String]) -> Result<String> {
    let (mut document, had) =
        (Document::parse(text)?, |state: &str| kept.iter().any(|it| it == state));
    match document.value.pointer(PLACE).and_then(Value::as_array).cloned().as_deref() {
        _ if had(HAD_IT) => {}
        Some([name, last]) if had(HAD_NAME) && last == OURS => {
            document.set("/context", "fileName", name)?
        }
        Some([others @ .., last]) if had(HAD_LIST) && last == OURS => {
            document.remove(&format!("{PLACE}/{}", others.len()))?
        }
        // Without a note, `setup` has made the file, or has run on another machine.
        Some([first, last])
            if (had(HAD_NONE) || kept.is_empty()) && first == "GEMINI.md" && last == OURS =>
        {
            document.remove(PLACE)?;
            document.prune("/context", kept)?;
        }
        _ => return Ok(text.to_owned()),
    }
    Ok(document.text)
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
    own.retain(|name| !shared.contains(name) && root.join(name).exists());
    own
}

/// `is_untouched` says that `setup` has not yet edited these settings.
pub(super) fn state(settings: &Value, is_untouched: bool) -> Option<&'static str> {
    let Some(names) = settings.pointer(PLACE) else { return is_untouched.then_some(HAD_NONE) };
    match names {
        names if has_it(names) => is_untouched.then_some(HAD_IT),
        Value::Array(_) => Some(HAD_LIST),
        _ => Some(HAD_NAME),
    }
}

fn has_it(names: &Value) -> bool {
    names == OURS || names.as_array().is_some_and(|all| all.iter().any(|it| it == OURS))
}
