//! The `exports` and `imports` of a package.json, under every condition. The resolver gives only a
//! file that exists, and a fresh checkout lacks the built ones.

use serde_json::Value;

/// The paths that `map` has for `key`, such as `./button` or `#src/button.js`.
pub(super) fn targets(map: &Value, key: &str) -> Vec<String> {
    let Some(entries) =
        map.as_object().filter(|it| it.keys().any(|key| key.starts_with(['.', '#'])))
    else {
        return if key == "." { leaves(map, "") } else { Vec::new() };
    };
    let matching = entries.iter().filter_map(|(pattern, value)| {
        let (start, end) = pattern.split_once('*')?;
        Some((start.len(), value, key.strip_prefix(start)?.strip_suffix(end)?))
    });
    let best = entries.get(key).map(|value| (0, value, "")).or(matching.max_by_key(|it| it.0));
    best.map(|(_, value, wildcard)| leaves(value, wildcard)).unwrap_or_default()
}

fn leaves(value: &Value, wildcard: &str) -> Vec<String> {
    match value {
        Value::String(path) => vec![path.replace('*', wildcard)],
        Value::Array(choices) => choices.iter().flat_map(|it| leaves(it, wildcard)).collect(),
        Value::Object(conditions) => {
            conditions.values().flat_map(|it| leaves(it, wildcard)).collect()
        }
        _ => Vec::new(),
    }
}
