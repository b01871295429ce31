//! Which files hold the app's code.

use agentsmap_code as code;
use agentsmap_db::File;

use super::{config, folders};
use crate::{Db, reach};

#[salsa::tracked]
pub(super) fn app_sources(db: &dyn Db, root: File) -> Vec<File> {
    let config = config::config(db, root);
    let mut files = code::sources_below(db, config.source, &[]);
    let routed = folders::scan(db, root).items.iter().flat_map(|folder| &folder.files);
    files.extend(routed.map(|(_, file)| *file).chain(config.server_hooks).chain(config.file));
    files
}

/// All of the app's code, with what it imports from elsewhere in the project.
#[salsa::tracked]
pub(super) fn reachable_sources(db: &dyn Db, root: File) -> Vec<File> {
    reach::with_imports(db, root, app_sources(db, root).clone()).clone()
}
