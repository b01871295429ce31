//! The env vars that the config declares or the app reads.

use std::collections::BTreeSet;

use agentsmap_code as code;
use agentsmap_code::env::catalog::{Advice, Catalog, declare_as_example};
use agentsmap_code::env::{self, Declaration, Read};
use agentsmap_code::lookup::Lookup;
use agentsmap_db::{Fact, File, Place, Remedy};
use agentsmap_protocol::evaluation::Task;
use agentsmap_syntax::EnvSource;
use agentsmap_text::wording;

use super::config::{self, Config, Names};
use super::definitions::{Definition, Entry};
use super::files::reachable_sources;
use crate::Db;

/// Patties reads these itself.
const FRAMEWORK_VARIABLES: &[&str] = &["PORT", "HOST", "PATTIES_ENV"];

#[salsa::tracked]
pub(super) fn catalog(db: &dyn Db, root: File) -> Catalog {
    let config = config::config(db, root);
    let mut catalog = Catalog::default();
    catalog.expects_declarations = true;
    catalog.is_partial = lists(config).iter().any(|list| list.is_partial);
    // `env.public` may hold a prefix, as in `PUBLIC_*`.
    let public = config.public.entries.iter().map(|entry| entry.text.as_str());
    catalog.excused = public.chain(FRAMEWORK_VARIABLES.iter().copied()).map(String::from).collect();
    for read in reachable_sources(db, root).iter().flat_map(|file| reads_in(db, *file)) {
        catalog.add_read(&read.name, read.place.clone(), read.has_fallback);
    }
    catalog.implied =
        catalog.names_read().map(|it| (it.clone(), declaration(config, it))).collect();
    catalog.declared =
        entries(config).map(|it| (it.text.clone(), declaration(config, &it.text))).collect();
    catalog
}

pub(super) fn advice(db: &dyn Db, root: File, name: &str) -> Advice {
    let declared: BTreeSet<&str> =
        entries(config::config(db, root)).map(|entry| entry.text.as_str()).collect();
    let nearest = wording::nearest(name, declared.iter().copied());
    let fix = wording::suggest(
        nearest,
        "Add it to the config's `env.required`, `env.public` or `secrets`, or to .env.example.",
    );
    let message =
        format!("`{name}` is read but not declared, so nothing notices when it is unset. {fix}");
    let rename = nearest.map(|nearest| Remedy::replace(name, nearest));
    Advice {
        message,
        remedies: rename.into_iter().chain(ways_to_declare(db, root, name)).collect(),
    }
}

/// What the config's lists say of `name`, by holding it or by leaving it out.
fn declaration(config: &Config, name: &str) -> Declaration {
    let is_in = |list: &Names| {
        Some(list.entries.iter().any(|entry| entry.text == name))
            .filter(|found| *found || !list.is_partial)
    };
    let own = || entries(config).filter(|entry| entry.text == name);
    Declaration {
        is_server_side: false,
        required: is_in(&config.required),
        secret: is_in(&config.secrets),
        description: own().find_map(|entry| entry.comment.clone()),
        place: own().next().map(|entry| entry.place.clone()),
    }
}

fn lists(config: &Config) -> [&Names; 3] {
    [&config.required, &config.secrets, &config.public]
}

fn entries(config: &Config) -> impl Iterator<Item = &Entry> {
    lists(config).into_iter().flat_map(|list| &list.entries)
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
    remedies.push(declare_as_example(db, root, name));
    remedies
}
