//! Env vars: who reads each, and what declares it.

use std::collections::BTreeMap;

use agentsmap_db::{File, Notes, Place, project};
use agentsmap_protocol::{EnvVar, Section};
use agentsmap_syntax::EnvSource;

use super::example;
use crate::Db;

/// Set by the system or the runtime, so no app declares them.
const AMBIENT: &[&str] = &[
    "NODE_ENV", "BUN_ENV", "CI", "TZ", "HOME", "PATH", "PWD", "USER", "SHELL", "TMPDIR", "LANG",
    "NO_COLOR", "MODE", "DEV", "PROD", "SSR",
];

pub type Reads = BTreeMap<String, Vec<Place>>;

pub fn is_ambient(name: &str) -> bool {
    AMBIENT.contains(&name) || name.starts_with("npm_")
}

/// Each place in `files` that reads a variable.
pub fn reads(db: &dyn Db, files: &[File]) -> Reads {
    let mut reads = Reads::new();
    for (name, place) in files.iter().flat_map(|file| reads_in_file(db, *file)) {
        reads.entry(name.clone()).or_default().push(place.clone());
    }
    reads
}

#[salsa::tracked]
fn reads_in_file(db: &dyn Db, file: File) -> Vec<(String, Place)> {
    let reads = crate::scanned(db, file).into_iter().flat_map(|module| &module.env_reads);
    let reads = reads.filter(|read| !matches!(read.source, EnvSource::Named(_)));
    reads.map(|read| (read.name.clone(), Place::syntax(file, read.at))).collect()
}

/// What a framework's config says of a variable.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Declaration {
    pub required: Option<bool>,
    pub secret: Option<bool>,
    pub description: Option<String>,
    pub place: Option<Place>,
}

pub fn describe(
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
        description: declared
            .description
            .or_else(|| examples.find_map(|variable| variable.comment.clone())),
        used_by: project::relative_set(db, reads.iter().map(|place| place.file)),
    }
}
