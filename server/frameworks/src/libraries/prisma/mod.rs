//! Prisma's models, from one schema file or from a folder of them.

mod config;
mod schema;

use agentsmap_db::{File, Kind, walk};
use agentsmap_protocol::Section;
use agentsmap_syntax::{CallSite, ExprKind};

use super::database::{self, Client, Database};
use crate::Db;
use crate::library::{AppCode, Assembly, Library};

pub(super) struct Prisma;

impl Library for Prisma {
    fn extend(&self, db: &dyn Db, app: AppCode<'_>, assembly: &mut Assembly) {
        for package in database::packages(db, app.root) {
            let Some(location) = config::locate(db, package) else { continue };
            let (schema, migrations) = (location.schema, location.migrations);
            let files = match schema.kind(db) {
                Kind::Folder => walk::files_below(db, schema, &|folder| Some(folder) != migrations),
                _ => vec![schema],
            };
            let files = files.into_iter().filter(|file| file.name(db).ends_with(".prisma"));
            assembly.notes.inputs.extend(files.clone());
            let mut models: Vec<_> =
                files.flat_map(|file| schema::models(db, file)).cloned().collect();
            for (model, _) in models.iter_mut().filter(|_| !location.names_tables) {
                model.table.take_if(|table| *table == model.name);
            }
            if let Some(config) = location.unread_config {
                let reason = "the schema's path could not be determined".to_owned();
                assembly.notes.doubt(Section::Models, config, reason);
            }
            let database = Database { orm: "Prisma", schema, migrations, models };
            database::add(db, app, database, client_in, assembly);
        }
    }
}

#[salsa::tracked]
fn client_in(db: &dyn Db, file: File) -> Option<Client> {
    let creates = |site: &CallSite| {
        matches!(site.expr.kind, ExprKind::New(_)) && site.name() == Some("PrismaClient")
    };
    Client::in_file(db, file, "new PrismaClient", creates)
}
