//! Prisma's models, from one schema file or from a folder of them.

mod schema;

use agentsmap_code::lookup::{Lookup, Meaning, Space};
use agentsmap_db::{File, Kind, project, walk};
use agentsmap_packages as packages;
use agentsmap_protocol::normalize;
use agentsmap_syntax::{CallSite, ExprKind};

use super::database::{self, Client, Database};
use crate::Db;
use crate::library::{AppCode, Assembly, Library};

const CONFIGS: &[&str] =
    &["prisma.config.ts", "prisma.config.js", "prisma.config.mts", "prisma.config.mjs"];
/// Where Prisma looks if nothing names the schema.
const USUAL_SCHEMAS: &[&str] = &["prisma/schema.prisma", "schema.prisma", "prisma/schema"];

pub(super) struct Prisma;

impl Library for Prisma {
    fn extend(&self, db: &dyn Db, app: AppCode<'_>, assembly: &mut Assembly) {
        for package in database::packages(db, app.root) {
            let Some((schema, migrations)) = *locate(db, package) else { continue };
            let files = match schema.kind(db) {
                Kind::Folder => walk::files_below(db, schema, &|folder| Some(folder) != migrations),
                _ => vec![schema],
            };
            let files = files.into_iter().filter(|file| file.name(db).ends_with(".prisma"));
            assembly.notes.inputs.extend(files.clone());
            let models = files.flat_map(|file| schema::models(db, file)).cloned().collect();
            database::add(
                db,
                app,
                Database { orm: "Prisma", schema, migrations, models },
                client_in,
                assembly,
            );
        }
    }
}

/// The schema of a package, and the folder of its migrations.
#[salsa::tracked]
fn locate(db: &dyn Db, package: File) -> Option<(File, Option<File>)> {
    let at = |path: &str| File::behind(db, &normalize(&package.path(db).join(path)));
    let setting = |keys: &[&str]| {
        let file = project::first_file(db, package, CONFIGS)?;
        let lookup = Lookup::new(db, file);
        let Meaning::Value(config) = lookup.export(file, "default", Space::Value).known()?.0 else {
            return None;
        };
        let config = match &config.expr.kind {
            ExprKind::Call(define) => config.part(define.arguments.first()?),
            _ => config,
        };
        database::path(&lookup, lookup.path(config, keys).known()?)
    };
    let in_manifest = || {
        Some(packages::package_json(db, package).as_ref()?["prisma"]["schema"].as_str()?.to_owned())
    };
    let named = setting(&["schema"]).or_else(in_manifest);
    let candidates = named.as_deref().into_iter().chain(USUAL_SCHEMAS.iter().copied());
    let schema = candidates.map(at).find(|it| matches!(it.kind(db), Kind::File | Kind::Folder))?;
    let beside = || {
        let folders =
            [schema.path(db), schema.folder(db)].map(|it| File::at(db, &it.join("migrations")));
        folders
            .into_iter()
            .skip(usize::from(schema.is_file(db)))
            .find(|it| *it.kind(db) == Kind::Folder)
    };
    Some((schema, setting(&["migrations", "path"]).map(|path| at(&path)).or_else(beside)))
}

#[salsa::tracked]
fn client_in(db: &dyn Db, file: File) -> Option<Client> {
    let creates = |site: &CallSite| {
        matches!(site.expr.kind, ExprKind::New(_)) && site.name() == Some("PrismaClient")
    };
    Client::in_file(db, file, "new PrismaClient", creates)
}
