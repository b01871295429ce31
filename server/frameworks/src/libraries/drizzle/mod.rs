//! Drizzle's tables, from the files that its config names and those that the app imports.

mod config;
mod tables;

use std::path::Path;

use agentsmap_code::lookup::{Lookup, Value};
use agentsmap_code::sources_below;
use agentsmap_db::File;
use agentsmap_protocol::Section;
use agentsmap_syntax::CallSite;
use rustc_hash::FxHashSet;

use super::database::{self, Client, Database};
use crate::Db;
use crate::library::{AppCode, Assembly, Library};

pub(super) struct Drizzle;

impl Library for Drizzle {
    fn extend(&self, db: &dyn Db, app: AppCode<'_>, assembly: &mut Assembly) {
        let packages = database::packages(db, app.root);
        let configs: Vec<_> = packages.iter().flat_map(|it| config::of(db, *it)).collect();
        let mut files: Vec<File> = configs.iter().flat_map(|it| &it.files).copied().collect();
        if configs.is_empty() {
            files.extend(packages.iter().flat_map(|it| likely_schemas(db, *it)));
        }
        files.extend(app.files.iter().filter(|it| tables::looks_like_schema(db, **it)));
        let (mut seen, mut models) = (FxHashSet::default(), Vec::new());
        for file in files.into_iter().filter(|it| seen.insert(*it)) {
            let found = tables::in_file(db, file);
            models.extend_from_slice(&found.listed);
            if found.has_more {
                let reason = "a table is declared elsewhere than in a top-level constant";
                assembly.notes.doubt(Section::Models, file, reason.to_owned());
            }
        }
        let paths = models.iter().map(|(_, place)| place.file.path(db));
        let shared = paths.reduce(|shared: &Path, path| {
            shared.ancestors().find(|it| path.starts_with(it)).unwrap_or(shared)
        });
        let Some(schema) = shared.map(|path| File::at(db, path)) else { return };
        let migrations = configs.first().map(|config| config.migrations);
        let database = Database { orm: "Drizzle", schema, migrations, models };
        database::add(db, app, database, client_in, assembly);
    }

    fn prefetch(&self, db: &dyn Db, file: File) {
        tables::looks_like_schema(db, file);
    }
}

/// Without a config, tables are looked for in each folder that has a file like a schema. Its other
/// files may get their `table` function from that one.
#[salsa::tracked]
fn likely_schemas(db: &dyn Db, package: File) -> Vec<File> {
    if !database::has_own(db, package, &[tables::PACKAGE]) {
        return Vec::new();
    }
    let mut files = sources_below(db, package, &[]);
    let schemas = files.iter().filter(|it| tables::looks_like_schema(db, **it));
    let folders: FxHashSet<&Path> = schemas.map(|it| it.folder(db)).collect();
    files.retain(|it| folders.contains(it.folder(db)));
    files
}

#[salsa::tracked]
fn client_in(db: &dyn Db, file: File) -> Option<Client> {
    let creates = |site: &CallSite| {
        Lookup::new(db, file).follow(Value::new(file, &site.call().callee)).name_in("drizzle-orm")
            == Some("drizzle")
    };
    Client::in_file(db, file, "drizzle-orm/", creates)
}
