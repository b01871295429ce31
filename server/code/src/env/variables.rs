//! Env vars: who reads each, and what declares it.

use agentsmap_db::{File, Notes, Place, project};
use agentsmap_protocol::{EnvVar, Section};
use agentsmap_syntax::{CallSite, ExprKind};

use super::example;
use crate::{Db, calls};

/// Set by the system or the runtime, so no app declares them.
const AMBIENT: &[&str] = &[
    "NODE_ENV", "BUN_ENV", "CI", "TZ", "HOME", "PATH", "PWD", "USER", "SHELL", "TMPDIR", "LANG",
    "NO_COLOR", "MODE", "DEV", "PROD", "SSR",
];

pub fn is_ambient(name: &str) -> bool {
    AMBIENT.contains(&name) || name.starts_with("npm_")
}

/// The calls in `file` that read a variable through a package's function, as in `getEnv("NAME")`.
pub fn reads_through(
    db: &dyn Db,
    file: File,
    getter: &str,
    is_package: impl Fn(&str) -> bool,
) -> Vec<Read> {
    let read = |site: &CallSite| {
        let argument = site.call().arguments.first()?;
        let ExprKind::Str(name) = &argument.kind else { return None };
        let place = Place::syntax(file, argument.at);
        Some(Read { name: name.clone(), place, has_fallback: site.has_fallback })
    };
    let reads = calls::of_import(db, file, getter, is_package).into_iter().filter_map(read);
    reads.filter(|read| !read.name.is_empty()).map(|read| read.inside_quotes(db)).collect()
}

/// One place where code reads a variable.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Read {
    pub name: String,
    /// The name alone, without quotes.
    pub place: Place,
    pub has_fallback: bool,
}

impl Read {
    fn inside_quotes(self, db: &dyn Db) -> Self {
        let quoted = crate::source::range(db, &self.place);
        let name = quoted.start + 1..quoted.end.saturating_sub(1);
        Self { place: Place::bytes(self.place.file, name), ..self }
    }
}

/// What a framework's config says of a variable.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Declaration {
    pub required: Option<bool>,
    pub secret: Option<bool>,
    pub is_server_side: bool,
    pub description: Option<String>,
    pub place: Option<Place>,
}

pub(super) fn describe(
    db: &dyn Db,
    root: File,
    name: &str,
    declared: Declaration,
    reads: &[Place],
    notes: &mut Notes,
) -> EnvVar {
    let mut examples = example::variables(db, root).iter().filter(|variable| variable.name == name);
    let in_example = examples
        .clone()
        .next()
        .map(|variable| Place::bytes(root.child(db, example::FILE_NAME), variable.range.clone()));
    if let Some(place) = declared.place.or(in_example).or_else(|| reads.first().cloned()) {
        notes.define(Section::Env, name, place);
    }
    for place in reads {
        notes.refer(Section::Env, name, place.clone());
    }
    EnvVar {
        name: name.to_owned(),
        required: declared.required,
        secret: declared.secret,
        server_side: declared.is_server_side,
        description: declared
            .description
            .or_else(|| examples.find_map(|variable| variable.comment.clone())),
        used_by: project::relative_set(db, reads.iter().map(|place| place.file)),
    }
}
