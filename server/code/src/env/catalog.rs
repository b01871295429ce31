//! The env vars of an app whose framework lets any be read, declared or not.

use std::collections::{BTreeMap, BTreeSet};

use agentsmap_db::{File, Finding, Notes, Place, Remedy};
use agentsmap_protocol::{Code, EnvVar};
use agentsmap_syntax::EnvSource;
use agentsmap_text::wording;

use super::{Declaration, describe, example, is_ambient};
use crate::Db;
use crate::lookup::{Lookup, Meaning, Space};

/// Set by a host or by a tool.
const PLATFORM_PREFIXES: &[&str] = &[
    "VERCEL",
    "NEXT_PUBLIC_VERCEL_",
    "NETLIFY",
    "CF_PAGES",
    "GITHUB_SHA",
    "GITHUB_ACTIONS",
    "RAILWAY_",
    "RENDER_",
    "FLY_",
    "VITEST",
    "JEST_",
];

/// An adapter fills in what its framework declares, and any reads of its own kind.
#[derive(Default)]
pub struct Catalog {
    pub declared: BTreeMap<String, Declaration>,
    /// Not every declaration could be read, so no variable is called undeclared.
    pub is_partial: bool,
    /// A name with one of these reaches the browser.
    pub public_prefixes: Vec<String>,
    /// What the framework sets itself.
    pub built_in: &'static [&'static str],
    reads: BTreeMap<String, Vec<(Place, bool)>>,
}

impl Catalog {
    /// Adds the reads of `process.env` and `import.meta.env` in `files`, and those of a top-level
    /// `env` that `is_environment` accepts by its meaning.
    pub fn scan<'db>(
        &mut self,
        db: &'db dyn Db,
        files: &[File],
        mut is_environment: impl FnMut(&Lookup<'db>, &str, Meaning<'db>) -> bool,
    ) {
        for &file in files {
            for read in crate::scanned(db, file).into_iter().flat_map(|module| &module.env_reads) {
                let counts = match read.source {
                    EnvSource::Process | EnvSource::ImportMeta => true,
                    EnvSource::Parameter { .. } => false,
                    EnvSource::Named(ref local) => {
                        let lookup = Lookup::new(db, file);
                        is_environment(&lookup, &read.name, lookup.name(file, local, Space::Value))
                    }
                };
                if counts {
                    self.add_read(&read.name, Place::syntax(file, read.at), read.has_fallback);
                }
            }
        }
    }

    pub fn add_read(&mut self, name: &str, place: Place, has_fallback: bool) {
        self.reads.entry(name.to_owned()).or_default().push((place, has_fallback));
    }

    pub fn forget_reads(&mut self, name: &str, file: File) {
        if let Some(reads) = self.reads.get_mut(name) {
            reads.retain(|(place, _)| place.file != file);
        }
    }

    /// Sorted by name. `root` is the app's folder.
    pub fn variables(mut self, db: &dyn Db, root: File, notes: &mut Notes) -> Vec<EnvVar> {
        let is_own = |name: &&String| !is_ambient(name) && !self.built_in.contains(&name.as_str());
        let names: BTreeSet<String> =
            self.reads.keys().filter(is_own).chain(self.declared.keys()).cloned().collect();
        let examples: Vec<&str> =
            example::variables(db, root).iter().map(|variable| variable.name.as_str()).collect();
        let describe = |name: &String| {
            let reads = self.reads.remove(name).unwrap_or_default();
            let is_declared = self.declared.contains_key(name) || examples.contains(&name.as_str());
            // Without an example file, the app has no place where a declaration is expected.
            // Code that copes with an unset variable in one place knows that it may be unset.
            if !(is_declared
                || self.is_partial
                || examples.is_empty()
                || reads.iter().any(|(_, has_fallback)| *has_fallback)
                || PLATFORM_PREFIXES.iter().any(|it| name.starts_with(it)))
            {
                let needy = reads
                    .iter()
                    .filter(|(place, _)| place.file.path(db).starts_with(root.path(db)));
                notes.findings.extend(
                    needy.map(|(place, _)| undeclared(db, root, name, &examples, place.clone())),
                );
            }
            let declared = self.declared.remove(name).unwrap_or_default();
            let is_public = self.public_prefixes.iter().any(|prefix| name.starts_with(prefix));
            let always_falls_back =
                !reads.is_empty() && reads.iter().all(|(_, has_fallback)| *has_fallback);
            let declaration = Declaration {
                required: declared.required.or(always_falls_back.then_some(false)),
                secret: declared.secret.or(is_public.then_some(false)),
                ..declared
            };
            let places: Vec<Place> = reads.into_iter().map(|(place, _)| place).collect();
            describe(db, root, name, declaration, &places, notes)
        };
        names.iter().map(describe).collect()
    }
}

fn undeclared(db: &dyn Db, root: File, name: &str, examples: &[&str], place: Place) -> Finding {
    let (file, nearest) = (
        example::FILE_NAME,
        wording::nearest(name, examples.iter().copied())
            .filter(|it| strsim::osa_distance(it, name) <= 2),
    );
    let message = format!(
        "`{name}` is read, but {file} does not list it. {}",
        wording::suggest(nearest, "Add it there.")
    );
    let declare = Remedy::Append {
        title: format!("Declare `{name}` in {file}"),
        file: root.child(db, file),
        line: format!("{name}="),
    };
    Finding::new(Code::UndeclaredEnv, place, message)
        .with(nearest.map(|nearest| Remedy::replace(name, nearest)))
        .with([declare])
}
