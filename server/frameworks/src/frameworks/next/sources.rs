//! Which files are the app's code.

use agentsmap_code as code;
use agentsmap_db::{File, ignored, tree, walk};
use agentsmap_packages::workspace;

use super::config;
use super::files::beside_routers;
use crate::{Db, reach};

/// Code elsewhere counts once it is imported, which leaves out scripts, tests and tools' configs.
pub(super) const CODE_FOLDERS: &[&str] = &["src", "app", "pages", "components", "lib"];

#[salsa::tracked]
pub(super) fn own_sources(db: &dyn Db, root: File) -> Vec<File> {
    let routes = super::urls::route_files(db, root).iter().map(|route| route.file);
    let below =
        CODE_FOLDERS.iter().flat_map(|name| code::sources_below(db, root.child(db, name), &[]));
    let entries = ["middleware", "proxy", "instrumentation", "instrumentation-client"]
        .into_iter()
        .filter_map(|stem| beside_routers(db, root, stem));
    // The config may load its schema in a way that is no import.
    let schemas = ["env.ts", "env.js", "env.mjs"].map(|name| root.child(db, name));
    let schemas = schemas.into_iter().filter(|file| ignored::is_shared_file(db, *file));
    let files = routes.chain(below).chain(entries).chain(schemas).chain(config::file(db, root));
    files.filter(|file| code::dialect(file.name(db)).is_some()).collect()
}

/// All of the app's code, with what it imports from elsewhere in the project.
#[salsa::tracked]
pub(super) fn sources(db: &dyn Db, root: File) -> Vec<File> {
    reach::with_imports(db, root, own_sources(db, root).clone()).clone()
}

/// The files outside the usual folders, which count if they hold server actions.
#[salsa::tracked]
pub(super) fn other_sources(db: &dyn Db, root: File) -> Vec<File> {
    let is_own = |folder: File| {
        code::may_hold_sources(db, folder)
            && !workspace::is_package(db, folder)
            && !workspace::SAMPLES.contains(&folder.name(db))
    };
    let is_other =
        |folder: &&File| folder.name(db) != "public" && !CODE_FOLDERS.contains(&folder.name(db));
    let folders = tree::subfolders(db, root)
        .iter()
        .filter(is_other)
        .filter(|it| is_own(**it) && !it.name(db).starts_with('.'));
    let files = folders.flat_map(|folder| walk::files_below(db, *folder, &is_own));
    files.filter(|file| code::is_source(db, *file)).collect()
}
