//! An app's env vars: what declares each, what reads it, and which are undeclared.

use std::collections::{BTreeMap, BTreeSet};

use agentsmap_db::{File, Finding, Notes, Place, Remedy};
use agentsmap_protocol::{Code, EnvVar};
use agentsmap_syntax::{EnvRead, EnvSource};
use agentsmap_text::wording;

use super::example;
use super::variables::{Declaration, describe, is_ambient};
use crate::Db;
use crate::definition::Definition;
use crate::lookup::{Lookup, Meaning, Space};
use crate::source::{may_read_env, module};

/// A hosting platform or a tool sets the variables with these prefixes.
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

/// A framework and then each library fill in what they declare, and any reads of their own kind.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Catalog {
    pub declared: BTreeMap<String, Declaration>,
    /// What the way in which a variable is read shows of it. It counts if nothing declares it.
    pub implied: BTreeMap<String, Declaration>,
    /// Not every declaration could be read, so no variable is called undeclared.
    pub is_partial: bool,
    /// The framework's config should declare every variable, so it alone says what is required.
    pub expects_declarations: bool,
    /// Names that are listed but need no declaration. One that ends in `*` is a prefix.
    pub excused: Vec<String>,
    /// A name with one of these prefixes reaches the browser.
    pub public_prefixes: Vec<String>,
    /// The variables that the framework sets itself. They are not listed.
    pub built_in: &'static [&'static str],
    /// The file in which a library expects a new variable to be declared.
    pub schema_file: Option<File>,
    /// A file that reads or declares variables whose names could not be determined.
    pub unnamed_in: Option<File>,
    reads: BTreeMap<String, Vec<(Place, bool)>>,
}

/// What to tell someone who reads a variable that nothing declares.
pub struct Advice {
    pub message: String,
    pub remedies: Vec<Remedy>,
}

impl Catalog {
    /// Adds the reads of `process.env` and `import.meta.env` in `files`.
    pub fn scan(&mut self, db: &dyn Db, files: &[File]) {
        for (file, read) in reads_in(db, files) {
            if matches!(read.source, EnvSource::Process | EnvSource::ImportMeta) {
                self.add_read(&read.name, Place::syntax(file, read.at), read.has_fallback);
            }
        }
    }

    /// Adds the reads of an imported or top-level `env`. `is_environment` gets the variable's name
    /// and the meaning of that `env`, and says whether it holds env vars.
    pub fn scan_named<'db>(
        &mut self,
        db: &'db dyn Db,
        files: &[File],
        mut is_environment: impl FnMut(&Lookup<'db>, &str, Meaning<'db>) -> bool,
    ) {
        for (file, read) in reads_in(db, files) {
            let EnvSource::Named(local) = &read.source else { continue };
            let lookup = Lookup::new(db, file);
            if is_environment(&lookup, &read.name, lookup.name(file, local, Space::Value)) {
                self.add_read(&read.name, Place::syntax(file, read.at), read.has_fallback);
            }
        }
    }

    /// Adds the reads of an `env` from a file that `declares` the variable, however that file makes it.
    pub fn scan_declared(
        &mut self,
        db: &dyn Db,
        files: &[File],
        declares: impl Fn(File, &str) -> bool,
    ) {
        for (file, read) in reads_in(db, files) {
            let EnvSource::Named(local) = &read.source else { continue };
            let place = Place::syntax(file, read.at);
            let is_known =
                || self.reads.get(&read.name).is_some_and(|all| all.iter().any(|it| it.0 == place));
            let home = Definition::of_import(db, file, local).map_or(Some(file), |it| it.file());
            if home.is_some_and(|home| declares(home, &read.name)) && !is_known() {
                self.add_read(&read.name, place, read.has_fallback);
            }
        }
    }

    /// How many variables are declared or read, by what is known so far.
    pub fn count(&self) -> usize {
        self.declared.len()
            + self
                .reads
                .keys()
                .filter(|it| !self.declared.contains_key(*it) && !is_ambient(it))
                .count()
    }

    /// The name of each variable that is read.
    pub fn names_read(&self) -> impl Iterator<Item = &String> {
        self.reads.keys()
    }

    /// Adds a schema's declaration. Each schema checks for itself, so the strictest one counts.
    pub fn declare(&mut self, name: &str, declaration: &Declaration) {
        let known = self.declared.entry(name.to_owned()).or_insert_with(|| declaration.clone());
        if known.required.is_none() && known.secret == Some(false) {
            // The framework's config only passes the variable on to the browser.
            *known =
                Declaration { secret: Some(false), is_server_side: false, ..declaration.clone() };
        }
        known.required = match (known.required, declaration.required) {
            (Some(true), _) | (_, Some(true)) => Some(true),
            (one, other) => one.and(other),
        };
        known.description = known.description.take().or_else(|| declaration.description.clone());
    }

    pub fn add_read(&mut self, name: &str, place: Place, has_fallback: bool) {
        self.reads.entry(name.to_owned()).or_default().push((place, has_fallback));
    }

    pub fn forget_reads(&mut self, name: &str, file: File) {
        if let Some(reads) = self.reads.get_mut(name) {
            reads.retain(|(place, _)| place.file != file);
        }
    }

    /// Lists the variables by name, and reports the undeclared ones. `root` is the app's folder.
    /// `advise` may replace the usual advice, which is to list the variable in `.env.example`.
    pub fn variables(
        mut self,
        db: &dyn Db,
        root: File,
        advise: impl Fn(&str) -> Option<Advice>,
        notes: &mut Notes,
    ) -> Vec<EnvVar> {
        let is_own = |name: &&String| !is_ambient(name) && !self.built_in.contains(&name.as_str());
        let names: BTreeSet<String> =
            self.reads.keys().filter(is_own).chain(self.declared.keys()).cloned().collect();
        let examples: Vec<&str> =
            example::variables(db, root).iter().map(|variable| variable.name.as_str()).collect();
        let describe = |name: &String| {
            let reads = self.reads.remove(name).unwrap_or_default();
            // Code that copes with an unset variable in one place knows that it may be unset.
            let is_ever_optional = reads.iter().any(|(_, has_fallback)| *has_fallback);
            let is_always_optional = is_ever_optional && reads.iter().all(|read| read.1);
            let places: Vec<Place> = reads.into_iter().map(|(place, _)| place).collect();
            if !is_ever_optional && self.lacks_declaration(name, &examples) {
                let Advice { message, remedies } =
                    advise(name).unwrap_or_else(|| list_as_example(db, root, name, &examples));
                let own = || places.iter().filter(|it| it.file.path(db).starts_with(root.path(db)));
                // One declaration mends every read, so only the first is reported.
                let first = own().min_by_key(|place| place.file.path(db));
                notes.findings.extend(first.map(|place| {
                    Finding::new(Code::UndeclaredEnv, place.clone(), message).with(remedies)
                }));
            }
            let stated = self.declared.remove(name).or_else(|| self.implied.remove(name));
            let stated = stated.unwrap_or_default();
            let is_public = self.public_prefixes.iter().any(|prefix| name.starts_with(prefix));
            let is_optional = is_always_optional && !self.expects_declarations;
            let declaration = Declaration {
                required: stated.required.or(is_optional.then_some(false)),
                secret: stated.secret.or(is_public.then_some(false)),
                ..stated
            };
            describe(db, root, name, declaration, &places, notes)
        };
        names.iter().map(describe).collect()
    }

    fn lacks_declaration(&self, name: &str, examples: &[&str]) -> bool {
        let excuses = |pattern: &String| match pattern.strip_suffix('*') {
            Some(prefix) => name.starts_with(prefix),
            None => name == pattern,
        };
        // Without a config that lists variables or an example file, no declaration is expected.
        (self.expects_declarations || !examples.is_empty())
            && !self.is_partial
            && !self.declared.contains_key(name)
            && !examples.contains(&name)
            && !self.excused.iter().any(excuses)
            && !is_set_by_platform(name)
    }
}

pub fn is_set_by_platform(name: &str) -> bool {
    PLATFORM_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

fn reads_in<'db>(db: &'db dyn Db, files: &[File]) -> impl Iterator<Item = (File, &'db EnvRead)> {
    files.iter().flat_map(move |&file| {
        let reads =
            may_read_env(db, file).then(|| &module(db, file).env_reads).into_iter().flatten();
        reads.map(move |read| (file, read))
    })
}

fn list_as_example(db: &dyn Db, root: File, name: &str, examples: &[&str]) -> Advice {
    let nearest = wording::nearest(name, examples.iter().copied())
        .filter(|it| strsim::osa_distance(it, name) <= 2);
    let message = format!(
        "`{name}` is read, but {} does not list it. {}",
        example::FILE_NAME,
        wording::suggest(nearest, "Add it there.")
    );
    let rename = nearest.map(|nearest| Remedy::replace(name, nearest));
    let remedies = rename.into_iter().chain([declare_as_example(db, root, name)]).collect();
    Advice { message, remedies }
}

pub fn declare_as_example(db: &dyn Db, root: File, name: &str) -> Remedy {
    Remedy::Append {
        title: format!("Declare `{name}` in {}", example::FILE_NAME),
        file: root.child(db, example::FILE_NAME),
        line: format!("{name}="),
    }
}
