//! Codex runs a hook only while its user's config holds the hash of that very hook.

use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::scope::read_json;
use crate::setup::program::NAME;

const UNTRUSTED: &str =
    "Codex skips each hook until you trust it, and again after it changes. Run `/hooks` in Codex";
const DISABLED: &str = "One of our hooks is disabled in Codex. Enable it with `/hooks` there";

/// Why Codex skips one of our hooks in `file`, and then the fix.
pub(super) fn obstacle(file: &Path, config: &toml::Table) -> Option<&'static str> {
    let (settings, real) = (read_json(file)?, dunce::canonicalize(file).ok()?);
    let states = config.get("hooks").and_then(|it| it.get("state"));
    for (event, groups) in settings["hooks"].as_object()? {
        let event = snake_case(event);
        for (outer, group) in items(groups) {
            let is_ours =
                |hook: &Value| hook["command"].as_str().is_some_and(|it| it.contains(NAME));
            for (inner, hook) in items(&group["hooks"]).filter(|(_, hook)| is_ours(hook)) {
                let key = |file: &Path| format!("{}:{event}:{outer}:{inner}", file.display());
                let state = [file, &real].into_iter().find_map(|it| states?.get(key(it)));
                if state.and_then(|it| it.get("enabled")?.as_bool()) == Some(false) {
                    return Some(DISABLED);
                }
                let Some(trusted) = state.and_then(|it| it.get("trusted_hash")?.as_str()) else {
                    return Some(UNTRUSTED);
                };
                if hash(&event, group, hook).is_some_and(|current| current != trusted) {
                    return Some(UNTRUSTED);
                }
            }
        }
    }
    None
}

/// Hashes JSON with sorted keys, as Codex does. `None` if the hook has a key that `setup` never writes.
fn hash(event: &str, group: &Value, hook: &Value) -> Option<String> {
    if hook.as_object()?.keys().any(|key| !["type", "command", "timeout"].contains(&key.as_str())) {
        return None;
    }
    let timeout = hook["timeout"].as_u64().unwrap_or(600);
    let hook = json!({ "async": false, "command": hook["command"], "timeout": timeout, "type": "command" });
    let mut identity = json!({ "event_name": event, "hooks": [hook] });
    if let Some(matcher) = group.get("matcher") {
        identity["matcher"] = matcher.clone();
    }
    let digest = Sha256::digest(identity.to_string());
    Some(digest.iter().fold("sha256:".to_owned(), |text, byte| format!("{text}{byte:02x}")))
}

fn items(array: &Value) -> impl Iterator<Item = (usize, &Value)> {
    array.as_array().into_iter().flatten().enumerate()
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        snake.extend((letter.is_uppercase() && !snake.is_empty()).then_some('_'));
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
