//! The env vars that the config declares or the app reads.

use std::collections::{BTreeMap, BTreeSet};

use agentsmap_code as code;
use agentsmap_code::env::{self, Declaration, Read};
use agentsmap_code::lookup::Lookup;
use agentsmap_db::{Fact, File, Finding, Notes, Place, Remedy};
use agentsmap_protocol::evaluation::Task;
use agentsmap_protocol::{Code, EnvVar};
use agentsmap_syntax::EnvSource;
use agentsmap_text::wording;

use super::config::{self, Names};
use super::definitions::Definition;
use super::reachable_sources;
use crate::Db;

/// Patties reads these itself.
const FRAMEWORK_VARIABLES: &[&str] = &["PORT", "HOST", "PATTIES_ENV"];

pub(super) fn variables(db: &dyn Db, root: File, notes: &mut Notes) -> Vec<EnvVar> {
    let config = config::config(db, root);
    let lists = [&config.required, &config.secrets, &config.public];
    let entries = || lists.iter().flat_map(|list| &list.entries);
    let mut reads: BTreeMap<String, Vec<Place>> = BTreeMap::new();
    for read in reachable_sources(db, root).iter().flat_map(|file| reads_in(db, *file)) {
        reads.entry(read.name.clone()).or_default().push(read.place.clone());
    }
    let declared: BTreeSet<&str> = entries().map(|entry| entry.text.as_str()).collect();
    let read = reads.keys().map(String::as_str).filter(|name| !env::is_ambient(name));
    let names: BTreeSet<&str> = read.chain(declared.iter().copied()).collect();

    let mut variables = Vec::new();
    for name in names {
        // `env.public` may hold a prefix, as in `PUBLIC_*`.
        let covers = |pattern: &str| {
            pattern.strip_suffix('*').is_some_and(|prefix| name.starts_with(prefix))
        };
        let is_declared = declared.contains(name)
            || config.public.entries.iter().any(|entry| covers(&entry.text))
            || FRAMEWORK_VARIABLES.contains(&name)
            || env::example::variables(db, root).iter().any(|variable| variable.name == name);
        let places = reads.get(name).map_or(&[][..], Vec::as_slice);
        if !is_declared && lists.iter().all(|list| !list.is_partial) {
            let nearest = wording::nearest(name, declared.iter().copied());
            let fix = wording::suggest(
                nearest,
                "Add it to the config's `env.required`, `env.public` or `secrets`, or to .env.example.",
            );
            let message = format!(
                "`{name}` is read but not declared, so nothing notices when it is unset. {fix}"
            );
            let remedy = nearest.map(|nearest| Remedy::replace(name, nearest));
            let remedies: Vec<Remedy> =
                remedy.into_iter().chain(ways_to_declare(db, root, name)).collect();
            notes.findings.extend(places.iter().map(|place| {
                Finding::new(Code::UndeclaredEnv, place.clone(), message.clone())
                    .with(remedies.clone())
            }));
        }
        let is_in = |list: &Names| {
            Some(list.entries.iter().any(|entry| entry.text == name))
                .filter(|found| *found || !list.is_partial)
        };
        let own = || entries().filter(|entry| entry.text == name);
        let declaration = Declaration {
            required: is_in(&config.required),
            secret: is_in(&config.secrets),
            description: own().find_map(|entry| entry.comment.clone()),
            place: own().next().map(|entry| entry.place.clone()),
        };
        variables.push(env::describe(db, root, name, declaration, places, notes));
    }
    variables
}

/// The reads of the runtime's environment, of a handler's `ctx.env`, and through `getEnv`.
#[salsa::tracked]
pub(super) fn reads_in(db: &dyn Db, file: File) -> Vec<Read> {
    let Some(module) = code::scanned(db, file) else { return Vec::new() };
    let members = module.env_reads.iter().filter(|read| match &read.source {
        EnvSource::Process | EnvSource::ImportMeta => true,
        EnvSource::Parameter { type_name: Some(name), .. } => name == "PattiesContext",
        EnvSource::Parameter { position, type_name: None } => *position == 1,
        EnvSource::Named(_) => false,
    });
    let mut reads = env::reads_through(db, file, "getEnv", |specifier| {
        specifier.split('/').next() == Some("patties")
    });
    reads.extend(members.map(|read| Read {
        name: read.name.clone(),
        place: Place::syntax(file, read.at),
        has_fallback: read.has_fallback,
    }));
    reads.sort_by_cached_key(|read| code::range(db, &read.place).start);
    reads
}

fn ways_to_declare(db: &dyn Db, root: File, name: &str) -> Vec<Remedy> {
    let mut remedies = Vec::new();
    if let Some(file) = config::file(db, root) {
        let lookup = Lookup::new(db, file);
        let definition = Definition::new(db, &lookup, root, file, Task::Config);
        // A public variable reaches the browser, so only its name may suggest that.
        let list = if name.starts_with("PUBLIC_") { "public" } else { "required" };
        for path in [&["env", list][..], &["secrets"]] {
            // The entry goes into the innermost part of the path that is written.
            let mut entry = serde_json::Value::from(name).to_string();
            for length in (0..=path.len()).rev() {
                match definition.written(&path[..length]).and_then(|it| lookup.settle(it).into()) {
                    Fact::Absent if length == path.len() => {
                        entry = format!("{}: [{entry}]", path[length - 1])
                    }
                    Fact::Absent if length > 0 => {
                        entry = format!("{}: {{ {entry} }}", path[length - 1])
                    }
                    found => {
                        let title = format!("Declare `{name}` in `{}`", path.join("."));
                        remedies.extend(found.known().map(|literal| Remedy::Insert {
                            title,
                            into: literal.place(),
                            entry,
                        }));
                        break;
                    }
                }
            }
        }
    }
    let (title, line) =
        (format!("Declare `{name}` in {}", env::example::FILE_NAME), format!("{name}="));
    remedies.push(Remedy::Append { title, file: root.child(db, env::example::FILE_NAME), line });
    remedies
}
