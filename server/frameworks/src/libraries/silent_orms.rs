//! An ORM that a package depends on, and that gave no model, has models which we did not find.

use agentsmap_packages as packages;
use agentsmap_protocol::Section;

use super::database;
use crate::Db;
use crate::library::{AppCode, Assembly, Library};

/// Each ORM's name, and the packages that bring it in.
const ORMS: [(&str, &[&str]); 6] = [
    ("Prisma", &["prisma", "@prisma/client"]),
    ("Drizzle", &["drizzle-orm"]),
    ("MikroORM", &["@mikro-orm/core"]),
    ("Mongoose", &["mongoose"]),
    ("Sequelize", &["sequelize", "@sequelize/core"]),
    ("TypeORM", &["typeorm"]),
];

/// It stands after the libraries that read models.
pub(super) struct SilentOrms;

impl Library for SilentOrms {
    fn extend(&self, db: &dyn Db, app: AppCode<'_>, assembly: &mut Assembly) {
        let folders = database::packages(db, app.root);
        for (orm, names) in ORMS.iter().filter(|(orm, _)| !assembly.orms.contains(orm)) {
            let user = folders.iter().find(|it| database::has_own(db, **it, names));
            if let Some(file) = user.map(|it| packages::package_file(db, *it)) {
                let reason = format!("it depends on {orm}, and no model of that was found");
                assembly.notes.doubt(Section::Models, file, reason);
            }
        }
    }
}
