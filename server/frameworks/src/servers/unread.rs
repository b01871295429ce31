//! Frameworks that have no adapter. They are named, so that silence about them misleads no one.

use agentsmap_db::File;
use agentsmap_packages as packages;

use super::program::is_program;
use crate::Db;

/// The packages that make an app of a framework with no adapter, each with that framework's name.
const UNREAD: &[(&str, &str)] = &[
    ("@adonisjs/core", "AdonisJS"),
    ("@angular/core", "Angular"),
    ("@builder.io/qwik-city", "Qwik City"),
    ("@docusaurus/core", "Docusaurus"),
    ("@hapi/hapi", "hapi"),
    ("@solidjs/start", "SolidStart"),
    ("expo-router", "Expo Router"),
    ("gatsby", "Gatsby"),
    ("nitropack", "Nitro"),
];

/// The framework of the program in `folder`, if it is one that is not read.
pub fn unread_framework(db: &dyn Db, folder: File) -> Option<&'static str> {
    let (_, title) =
        UNREAD.iter().rfind(|(package, _)| packages::depends_on(db, folder, package))?;
    is_program(db, folder).then_some(title)
}
