//! From an import's specifier to a file.

mod bases;
mod exports;
mod files;
mod scope;
mod siblings;

use agentsmap_db::{File, ignored, is_installed};
use agentsmap_protocol::normalize;
use files::relative;

use crate::Db;

pub use files::{any, is_relative, through_tsconfig};

/// The project's own file that `specifier` names. Installed packages and what git ignores are never
/// read for facts, so that a checkout gives the same manifest with and without them.
pub fn source(db: &dyn Db, importer: File, specifier: &str) -> Option<File> {
    if is_relative(specifier) {
        any(db, importer, specifier).filter(|file| is_own(db, *file))
    } else {
        bare_source(db, scope::of(db, File::at(db, importer.folder(db))), specifier.to_owned())
    }
}

#[salsa::tracked(returns(copy))]
fn bare_source(db: &dyn Db, folder: File, specifier: String) -> Option<File> {
    let aliased = db.alias(folder, &specifier);
    let aliased = || relative(db, File::at(db, &normalize(&aliased?)), false);
    let resolved =
        || scope::resolve(db, folder, &specifier).filter(|file| !is_installed(file.path(db)));
    aliased()
        .or_else(|| siblings::source(db, folder, specifier.clone()))
        .or_else(resolved)
        .filter(|file| !ignored::is_local(db, *file, false))
}

/// It is a query because many files import the same one.
#[salsa::tracked(returns(copy))]
fn is_own(db: &dyn Db, file: File) -> bool {
    !is_installed(file.path(db)) && !ignored::is_local(db, file, false)
}
