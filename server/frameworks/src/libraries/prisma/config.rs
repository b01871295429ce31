//! Where a package keeps its Prisma schema and its migrations.

use std::path::Path;

use agentsmap_code::loads;
use agentsmap_code::lookup::Lookup;
use agentsmap_db::{Fact, File, Kind, project};
use agentsmap_packages as packages;
use agentsmap_protocol::normalize;

use crate::Db;
use crate::libraries::database::{self, options};

/// In the order in which Prisma tries them.
const CONFIGS: [&str; 5] = [
    "prisma7.config",
    ".config/prisma7",
    "prisma.config",
    ".config/prisma",
    ".config/prisma.config",
];
const EXTENSIONS: [&str; 6] = ["js", "ts", "mjs", "cjs", "mts", "cts"];
/// Where Prisma looks if nothing names the schema.
const USUAL_SCHEMAS: [&str; 3] = ["prisma/schema.prisma", "schema.prisma", "prisma/schema"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Location {
    pub schema: File,
    pub migrations: Option<File>,
    /// A config that may name another schema than the usual one, which was read in its place.
    pub unread_config: Option<File>,
    /// A model without `@@map` has a table of its own name. Prisma 8 has another rule for MongoDB.
    pub names_tables: bool,
}

#[salsa::tracked]
pub(super) fn locate(db: &dyn Db, package: File) -> Option<Location> {
    let at = |folder: &Path, path: &str| File::behind(db, &normalize(&folder.join(path)));
    let config = config_file(db, package);
    let (named, migrations) = config.map_or((Fact::Absent, None), |file| {
        let (schema, migrations) = settings(db, file);
        let beside_config = |path: String| at(file.folder(db), &path);
        (schema.and_then(|it| Fact::Known(beside_config(it))), migrations.map(beside_config))
    });
    let unread_config = config.filter(|_| matches!(named, Fact::Unknown));
    let others = in_manifest(db, package).into_iter().chain(USUAL_SCHEMAS.map(str::to_owned));
    let mut candidates =
        named.known().into_iter().chain(others.map(|it| at(package.path(db), &it)));
    let schema = candidates.find(|it| matches!(it.kind(db), Kind::File | Kind::Folder))?;
    let beside = || {
        let folders =
            [schema.path(db), schema.folder(db)].map(|it| File::at(db, &it.join("migrations")));
        folders
            .into_iter()
            .skip(usize::from(schema.is_file(db)))
            .find(|it| *it.kind(db) == Kind::Folder)
    };
    let is_mongo =
        |file: File| loads(db, file).iter().any(|it| it.starts_with("@prisma/orm-mongo"));
    Some(Location {
        schema,
        migrations: migrations.or_else(beside),
        unread_config,
        names_tables: !config.is_some_and(is_mongo),
    })
}

fn config_file(db: &dyn Db, package: File) -> Option<File> {
    CONFIGS.iter().find_map(|stem| {
        let names = EXTENSIONS.map(|extension| format!("{stem}.{extension}"));
        project::first_file(db, package, &names.each_ref().map(String::as_str))
    })
}

/// The schema and the folder of migrations that a config names. Prisma 8 has both below `orm`.
fn settings(db: &dyn Db, file: File) -> (Fact<String>, Option<String>) {
    let lookup = Lookup::new(db, file);
    let Some(config) = database::config(&lookup, file) else { return (Fact::Unknown, None) };
    let path = |value| Fact::from(database::path(&lookup, value));
    let Some(orm) = lookup.property(config, "orm").known().and_then(|it| options(&lookup, it))
    else {
        let migrations = lookup.path(config, &["migrations", "path"]).and_then(path);
        return (lookup.property(config, "schema").and_then(path), migrations.known());
    };
    // A contract is a path, an object with one, or a call such as `prisma7Schema(path)`.
    let source = |contract| {
        let inner =
            lookup.property(contract, "path").known().or_else(|| options(&lookup, contract));
        Fact::from(database::path(&lookup, contract).or_else(|| database::path(&lookup, inner?)))
    };
    let migrations = lookup.path(orm, &["migrations", "dir"]).and_then(path);
    (lookup.property(orm, "contract").and_then(source), migrations.known())
}

/// The schemas that package.json names: in its `prisma` field, or to Prisma in a script.
fn in_manifest(db: &dyn Db, package: File) -> Vec<String> {
    let Some(manifest) = packages::package_json(db, package) else { return Vec::new() };
    let scripts = manifest["scripts"].as_object().into_iter().flat_map(|it| it.values());
    let in_script = |script: &str| {
        let words = shlex::split(script)?;
        let mut rest = words.iter().skip_while(|it| !it.starts_with("prisma"));
        let flag = rest.find_map(|it| it.strip_prefix("--schema"))?;
        flag.strip_prefix('=').map(str::to_owned).or_else(|| rest.next().cloned())
    };
    let field = manifest["prisma"]["schema"].as_str().map(str::to_owned);
    field.into_iter().chain(scripts.filter_map(|it| in_script(it.as_str()?))).collect()
}
