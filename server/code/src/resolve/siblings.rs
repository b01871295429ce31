//! The source of a package in the same monorepo, whether or not it is installed or built.

use agentsmap_db::{File, project, tree, workspace};
use agentsmap_protocol::normalize;

use super::files;
use crate::Db;

#[salsa::tracked(returns(copy))]
pub(super) fn source(db: &dyn Db, folder: File, specifier: String) -> Option<File> {
    let (name, subpath) = workspace::split_specifier(&specifier);
    let package = workspace::package(db, folder, name)?;
    let manifest = package.child(db, "package.json");
    let inside = |path: &str| {
        files::any(db, manifest, &format!("./{path}")).filter(|file| is_written(db, package, *file))
    };

    // A package may import itself by name, through its `exports`.
    let exported =
        files::any(db, manifest, &specifier).filter(|file| is_written(db, package, *file));
    let fields = project::package_json(db, package).as_ref()?;
    let entry = || {
        let named = ["source", "types", "module", "main"]
            .into_iter()
            .filter_map(|key| fields[key].as_str());
        named
            .filter(|_| subpath.is_empty())
            .find_map(|path| inside(normalize(path.as_ref()).to_str()?))
    };
    let stem = subpath.strip_prefix('/').unwrap_or("index");
    exported.or_else(entry).or_else(|| inside(&format!("src/{stem}"))).or_else(|| inside(stem))
}

/// Build output must not count as source, because one checkout has it and another does not.
fn is_written(db: &dyn Db, package: File, file: File) -> bool {
    let first = file
        .path(db)
        .strip_prefix(package.path(db))
        .ok()
        .and_then(|inside| inside.iter().next()?.to_str());
    first.is_some_and(|first| {
        let top = package.child(db, first);
        top == file || tree::subfolders(db, package).contains(&top)
    })
}
