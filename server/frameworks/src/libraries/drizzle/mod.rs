//! Drizzle's tables, from the files that its config names and those that the app imports.

mod tables;

use std::path::Path;

use agentsmap_code::lookup::{Lookup, Meaning, Space, Value};
use agentsmap_code::{sources_below, with_imports};
use agentsmap_db::{File, Kind, project};
use agentsmap_protocol::normalize;
use agentsmap_syntax::{CallSite, ExprKind};

use super::database::{self, Client, Database};
use crate::Db;
use crate::library::{AppCode, Assembly, Library};

const CONFIGS: &[&str] =
    &["drizzle.config.ts", "drizzle.config.js", "drizzle.config.mts", "drizzle.config.mjs"];

pub(super) struct Drizzle;

impl Library for Drizzle {
    fn extend(&self, db: &dyn Db, app: AppCode<'_>, assembly: &mut Assembly) {
        let packages = database::packages(db, app.root);
        let config = packages.iter().find_map(|package| config(db, *package).as_ref());
        let files = app.files.iter().chain(config.iter().flat_map(|it| &it.files));
        let models: Vec<_> = files.flat_map(|file| tables::in_file(db, *file)).cloned().collect();
        let paths = models.iter().map(|(_, place)| place.file.path(db));
        let shared = paths.reduce(|shared: &Path, path| {
            shared.ancestors().find(|it| path.starts_with(it)).unwrap_or(shared)
        });
        let Some(schema) = shared.map(|path| File::at(db, path)) else { return };
        let migrations = config.map(|config| config.migrations);
        database::add(
            db,
            app,
            Database { orm: "Drizzle", schema, migrations, models },
            client_in,
            assembly,
        );
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Config {
    /// The files that `schema` may name, with what they import.
    files: Vec<File>,
    migrations: File,
}

#[salsa::tracked]
fn config(db: &dyn Db, package: File) -> Option<Config> {
    let file = project::first_file(db, package, CONFIGS)?;
    let lookup = Lookup::new(db, file);
    let Meaning::Value(config) = lookup.export(file, "default", Space::Value).known()?.0 else {
        return None;
    };
    let config = match &config.expr.kind {
        ExprKind::Call(define) => config.part(define.arguments.first()?),
        _ => config,
    };
    let at = |path: &str| File::behind(db, &normalize(&package.path(db).join(path)));
    let schema = lookup.property(config, "schema").known()?;
    let patterns = lookup
        .items(schema)
        .known()
        .map_or(vec![schema], |all| all.iter().map(|it| it.value).collect());
    let mut files = Vec::new();
    for pattern in patterns.into_iter().filter_map(|it| database::path(&lookup, it)) {
        // Only files that declare tables count, so the folder before a wildcard can stand for it.
        let named = at(&pattern
            .split('/')
            .take_while(|it| !it.contains(['*', '{']))
            .collect::<Vec<_>>()
            .join("/"));
        files.extend(if *named.kind(db) == Kind::Folder {
            sources_below(db, named, &[])
        } else {
            vec![named]
        });
    }
    let out = lookup.property(config, "out").known().and_then(|it| database::path(&lookup, it));
    Some(Config {
        files: with_imports(db, files),
        migrations: at(out.as_deref().unwrap_or("drizzle")),
    })
}

#[salsa::tracked]
fn client_in(db: &dyn Db, file: File) -> Option<Client> {
    let creates = |site: &CallSite| {
        Lookup::new(db, file).follow(Value::new(file, &site.call().callee)).name_in("drizzle-orm")
            == Some("drizzle")
    };
    Client::in_file(db, file, "drizzle-orm/", creates)
}
