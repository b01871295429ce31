//! Which files hold the app's code.

use agentsmap_code as code;
use agentsmap_db::File;

use super::{config, routes};
use crate::{Db, reach};

/// All of the app's code, with what it imports from elsewhere in the project.
#[salsa::tracked]
pub(super) fn reachable_sources(db: &dyn Db, root: File) -> Vec<File> {
    reach::with_imports(db, root, own_sources(db, root).clone()).clone()
}

#[salsa::tracked]
pub(super) fn own_sources(db: &dyn Db, root: File) -> Vec<File> {
    let skipped = without_code(db, root);
    let mut files = code::sources_below(db, config::config(db, root).src, &skipped);
    let pages = routes::scan(db, root).iter().map(|page| page.real);
    files.extend(pages.filter(|file| code::dialect(file.name(db)).is_some()));
    files.extend(config::file(db, root));
    files
}

pub(super) fn without_code(db: &dyn Db, root: File) -> [File; 2] {
    ["public", "dist"].map(|name| root.child(db, name))
}
