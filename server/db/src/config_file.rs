//! The files that configure a project, read as leniently as any tool reads them.

use serde::de::IgnoredAny;
use serde_json::Value;

pub use crate::jsonc::parse_jsonc;
pub use crate::yaml::parse_yaml;
use crate::{Db, File, Place};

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
