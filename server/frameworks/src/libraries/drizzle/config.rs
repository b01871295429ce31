//! The files in which a package declares its tables, and the folder of its migrations.

use agentsmap_code::lookup::Lookup;
use agentsmap_code::{sources_below, with_imports};
use agentsmap_db::{File, Kind, config_file, project};
use agentsmap_protocol::normalize;

use crate::Db;
use crate::libraries::database;

const CONFIGS: &[&str] = &[
    "drizzle.config.ts",
    "drizzle.config.js",
    "drizzle.config.mts",
    "drizzle.config.mjs",
    "drizzle.config.json",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Config {
    /// The files that `schema` may name, with what they import.
    pub files: Vec<File>,
    pub migrations: File,
}

/// `None` if the package has no config whose `schema` can be read in full.
#[salsa::tracked]
pub(super) fn of(db: &dyn Db, package: File) -> Option<Config> {
    let file = project::first_file(db, package, CONFIGS)?;
    let read = if file.name(db).ends_with(".json") { in_json } else { in_code };
    let (patterns, out) = read(db, file)?;
    let at = |path: &str| File::behind(db, &normalize(&package.path(db).join(path)));
    let mut files = Vec::new();
    for pattern in patterns {
        // Only files that declare tables count, so the folder before a wildcard can stand for it.
        let fixed: Vec<_> = pattern.split('/').take_while(|it| !it.contains(['*', '{'])).collect();
        let named = at(&fixed.join("/"));
        files.extend(match named.kind(db) {
            Kind::Folder => sources_below(db, named, &[]),
            _ => vec![named],
        });
    }
    Some(Config {
        files: with_imports(db, files),
        migrations: at(out.as_deref().unwrap_or("drizzle")),
    })
}

/// The patterns of `schema`, and `out`.
type Settings = (Vec<String>, Option<String>);

fn in_code(db: &dyn Db, file: File) -> Option<Settings> {
    let lookup = Lookup::new(db, file);
    let config = database::config(&lookup, file)?;
    let schema = lookup.property(config, "schema").known()?;
    let items = lookup.items(schema).known();
    let patterns = items.map_or(vec![schema], |all| all.iter().map(|it| it.value).collect());
    let path = |value| database::path(&lookup, value);
    let patterns = patterns.into_iter().map(path).collect::<Option<_>>()?;
    Some((patterns, lookup.property(config, "out").known().and_then(path)))
}

fn in_json(db: &dyn Db, file: File) -> Option<Settings> {
    let config = config_file::json(db, file).as_ref().ok()?.as_ref()?;
    let text = |value: &serde_json::Value| value.as_str().map(str::to_owned);
    let schema = &config["schema"];
    let patterns = schema.as_array().map_or(std::slice::from_ref(schema), Vec::as_slice);
    Some((patterns.iter().map(text).collect::<Option<_>>()?, text(&config["out"])))
}
