//! What pnpm-workspace.yaml says.

use agentsmap_db::config_file::{Flaw, parse_yaml};
use agentsmap_db::{Db, File, Place, Span};
use yaml_rust2::Yaml;

pub const PNPM_FILE: &str = "pnpm-workspace.yaml";

pub fn pnpm_file(db: &dyn Db, folder: File) -> File {
    File::behind(db, &folder.path(db).join(PNPM_FILE))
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
pub(crate) fn yaml_string(text: &str, keys: &[&str]) -> Option<String> {
    let document = parse_yaml(text).ok()?;
    match keys.iter().fold(&document, |value, key| &value[*key]) {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}
