//! A JSON Schema as a TypeScript type: shorter, and without constraints.

use serde_json::Value;

pub fn of_schema(schema: &Value) -> String {
    Writer { root: schema, open: vec!["#"] }.alternatives(schema).join(" | ")
}

struct Writer<'a> {
    root: &'a Value,
    /// The references being written out. One that recurs is `unknown`.
    open: Vec<&'a str>,
}

impl<'a> Writer<'a> {
    /// The members of the union that `schema` is.
    fn alternatives(&mut self, schema: &'a Value) -> Vec<String> {
        let list = |key: &str| schema[key].as_array();
        if let Some(reference) = schema["$ref"].as_str() {
            // Each level can multiply the text.
            let target = self
                .root
                .pointer(reference.trim_start_matches('#'))
                .filter(|_| !self.open.contains(&reference) && self.open.len() < 4);
            self.open.push(reference);
            let written = self.alternatives(target.unwrap_or(&Value::Null));
            self.open.pop();
            written
        } else if ["enum", "anyOf", "oneOf"].into_iter().filter_map(list).any(Vec::is_empty) {
            vec!["never".to_owned()]
        } else if let Some(constant) = schema.get("const") {
            vec![constant.to_string()]
        } else if let Some(values) = list("enum") {
            values.iter().map(Value::to_string).collect()
        } else if let Some(parts) = list("anyOf").or(list("oneOf")) {
            parts.iter().flat_map(|part| self.alternatives(part)).collect()
        } else if let Some(parts) = list("allOf") {
            vec![parts.iter().map(|part| self.operand(part)).collect::<Vec<_>>().join(" & ")]
        } else if let Some(kinds) = list("type") {
            kinds.iter().map(|kind| self.of_kind(kind, schema)).collect()
        } else {
            vec![self.of_kind(&schema["type"], schema)]
        }
    }

    fn of_kind(&mut self, kind: &Value, schema: &'a Value) -> String {
        match kind.as_str().unwrap_or_default() {
            "object" => self.object(schema),
            "array" => match schema["prefixItems"].as_array() {
                Some(parts) => {
                    let mut parts: Vec<String> =
                        parts.iter().map(|part| self.alternatives(part).join(" | ")).collect();
                    parts.extend(
                        schema
                            .get("items")
                            .filter(|rest| rest.is_object())
                            .map(|rest| format!("...{}[]", self.operand(rest))),
                    );
                    format!("[{}]", parts.join(", "))
                }
                None => format!("{}[]", self.operand(&schema["items"])),
            },
            "integer" => "number".to_owned(),
            plain @ ("string" | "number" | "boolean" | "null") => plain.to_owned(),
            _ => "unknown".to_owned(),
        }
    }

    fn object(&mut self, schema: &'a Value) -> String {
        let is_required = |name: &str| {
            schema["required"]
                .as_array()
                .is_some_and(|names| names.iter().any(|other| other == name))
        };
        let mut members = Vec::new();
        for (name, value) in schema["properties"].as_object().into_iter().flatten() {
            members.push(format!(
                "{}{}: {}",
                key(name),
                if is_required(name) { "" } else { "?" },
                self.alternatives(value).join(" | ")
            ));
        }
        if schema["additionalProperties"].is_object() {
            members.push(format!(
                "[key: string]: {}",
                self.alternatives(&schema["additionalProperties"]).join(" | ")
            ));
        }
        if members.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", members.join("; ")) }
    }

    fn operand(&mut self, schema: &'a Value) -> String {
        match &self.alternatives(schema)[..] {
            [only] if !only.contains(" & ") => only.clone(),
            several => format!("({})", several.join(" | ")),
        }
    }
}

/// A property's name, quoted unless it is an identifier.
pub(super) fn key(name: &str) -> String {
    let is_identifier = name.starts_with(|first: char| !first.is_numeric())
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_' || letter == '$');
    if is_identifier { name.to_owned() } else { Value::from(name).to_string() }
}

/// Tells a written return type from the words of an `@returns`.
pub(super) fn looks_like_type(output: &str) -> bool {
    let first_word = output.split(' ').next().unwrap_or_default();
    !output.contains('`')
        && !output.ends_with('.')
        && (first_word.contains(['<', '{', '[']) || first_word == output || output.contains(" | "))
}
