//! The files that configure a package or a workspace, read as leniently as any tool reads them.

use serde::de::IgnoredAny;
use serde_json::Value;
use yaml_rust2::Yaml;

pub use crate::jsonc::parse_jsonc;
pub use crate::yaml::parse_yaml;
use crate::{Db, File, Place, Span};

pub const PNPM_FILE: &str = "pnpm-workspace.yaml";

/// Where a file is broken, and how.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Flaw {
    pub place: Place,
    pub cause: String,
}

impl Flaw {
    pub fn of_whole(file: File, cause: &str) -> Self {
        Self { place: Place::start(file), cause: cause.to_owned() }
    }
}

/// Bun and tsc take comments and trailing commas. `None` if there is no text, or only comments.
#[salsa::tracked]
pub fn json(db: &dyn Db, file: File) -> Result<Option<Value>, Flaw> {
    match parse_jsonc(file.text(db).unwrap_or_default()) {
        Ok(Value::Null) => Ok(None),
        Ok(object @ Value::Object(_)) => Ok(Some(object)),
        Ok(_) => Err(Flaw::of_whole(file, "it must hold one object")),
        Err(error) => Err(Flaw {
            place: Place::bytes(file, error.range().start..error.range().end),
            cause: error.kind().to_string(),
        }),
    }
}

/// Converts a file with comments or trailing commas to plain JSON. Returns `None` if it is plain
/// already.
#[salsa::tracked]
pub fn as_plain_json(db: &dyn Db, file: File) -> Option<String> {
    serde_json::from_str::<IgnoredAny>(file.text(db)?).err()?;
    Some(json(db, file).as_ref().ok()?.as_ref()?.to_string())
}

/// The `packages` of a pnpm-workspace.yaml.
#[salsa::tracked]
pub fn pnpm_packages(db: &dyn Db, file: File) -> Result<Vec<String>, Flaw> {
    parse_pnpm_packages(file.text(db).unwrap_or_default()).map_err(|(span, cause)| match span {
        Some(span) => Flaw { place: Place { file, span }, cause },
        None => Flaw::of_whole(file, &cause),
    })
}

/// The error gives the cause, with its position if it has one.
pub fn parse_pnpm_packages(text: &str) -> Result<Vec<String>, (Option<Span>, String)> {
    let document = parse_yaml(text).map_err(|error| {
        let (line, column) = (error.marker().line() as u32, error.marker().col() as u32 + 1);
        (Some(Span::Point { line, column }), error.info().to_owned())
    })?;
    match (&document, &document["packages"]) {
        (_, Yaml::Array(list)) => {
            Ok(list.iter().filter_map(Yaml::as_str).map(str::to_owned).collect())
        }
        (Yaml::Hash(_) | Yaml::Null | Yaml::BadValue, Yaml::BadValue | Yaml::Null) => {
            Ok(Vec::new())
        }
        _ => Err((None, "`packages` must be a list".to_owned())),
    }
}

/// The scalar that `keys` lead to in a YAML document, as text.
pub fn yaml_string(text: &str, keys: &[&str]) -> Option<String> {
    let document = parse_yaml(text).ok()?;
    match keys.iter().fold(&document, |value, key| &value[*key]) {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}

/// The `workspaces` of a package.json, in npm's form or in Yarn's.
pub fn npm_workspaces(package: &Value) -> impl Iterator<Item = &str> {
    let declared = &package["workspaces"];
    let listed = declared.as_array().or(declared["packages"].as_array());
    listed.into_iter().flatten().filter_map(Value::as_str)
}
