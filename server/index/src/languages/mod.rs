//! The languages that have outlines.

mod go;
mod python;
mod rust;
mod typescript;

use agentsmap_db::{Db, File};

use crate::facts::Outline;
use crate::language::{self, Language};

const LANGUAGES: &[&dyn Language] =
    &[&typescript::TypeScript, &python::Python, &go::Go, &rust::Rust];

/// Parses the file, unless an earlier run has. `None` if it cannot be read, or is in no such language.
#[salsa::tracked(returns(as_ref))]
pub fn outline(db: &dyn Db, file: File) -> Option<Outline> {
    let (language, extension) = of_file(file.name(db))?;
    let job = format!("outline.{extension}");
    file.derive(db, &job, |text| language::outline(language, extension, text))
}

/// The same, for a text that is not in the database.
pub fn outline_of(file_name: &str, text: &str) -> Option<Outline> {
    of_file(file_name).map(|(language, extension)| language::outline(language, extension, text))
}

/// The file's language and extension.
pub(crate) fn of_file(file_name: &str) -> Option<(&'static dyn Language, &str)> {
    let (_, extension) = file_name.rsplit_once('.')?;
    Some((*LANGUAGES.iter().find(|it| it.extensions().contains(&extension))?, extension))
}
