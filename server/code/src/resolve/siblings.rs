//! The source of a package in the same monorepo, whether or not it is installed or built.

use agentsmap_db::{File, config_file, project, tree};
use agentsmap_packages::{self as packages, workspace};
use agentsmap_protocol::normalize;

use super::{exports, files};
use crate::Db;

#[salsa::tracked(returns(copy))]
pub(super) fn source(db: &dyn Db, folder: File, specifier: String) -> Option<File> {
    if specifier.starts_with('#') {
        let package = project::upwards(db, folder.path(db))
            .find(|it| project::holds(db, *it, "package.json"))?;
        let imports = &packages::package_json(db, package).as_ref()?["imports"];
        let (own, bare): (Vec<_>, Vec<_>) =
            exports::targets(imports, &specifier).into_iter().partition(|it| it.starts_with('.'));
        return chosen(db, package, &specifier)
            .or_else(|| among(db, package, &own))
            .or_else(|| bare.iter().find_map(|it| in_sibling(db, package, it)));
    }
    in_sibling(db, folder, &specifier)
}

fn in_sibling(db: &dyn Db, folder: File, specifier: &str) -> Option<File> {
    let (name, subpath) = workspace::split_specifier(specifier);
    in_package(db, workspace::package(db, folder, name)?, name.to_owned(), subpath.to_owned())
}

#[salsa::tracked(returns(copy))]
fn in_package(db: &dyn Db, package: File, name: String, subpath: String) -> Option<File> {
    let fields = packages::package_json(db, package).as_ref()?;
    let entries = ["source", "types", "module", "main"].into_iter().filter(|_| subpath.is_empty());
    let mut paths = exports::targets(&fields["exports"], &format!(".{subpath}"));
    paths.extend(entries.filter_map(|key| fields[key].as_str()).map(str::to_owned));
    let stem = subpath.strip_prefix('/').unwrap_or("index");
    // A package may import itself by name, through its `exports`.
    chosen(db, package, &format!("{name}{subpath}"))
        .or_else(|| among(db, package, &paths))
        .or_else(|| inside(db, package, &format!("src/{stem}")))
        .or_else(|| inside(db, package, stem))
}

/// What the resolver picks from within the package, if that is source.
fn chosen(db: &dyn Db, package: File, specifier: &str) -> Option<File> {
    let file = files::in_checkout(db, package.child(db, "package.json"), specifier);
    file.filter(|file| is_written(db, package, *file))
}

/// The first of `paths` that is source, or else the source that one of them is built from.
fn among(db: &dyn Db, package: File, paths: &[String]) -> Option<File> {
    let tsconfig =
        config_file::json(db, package.child(db, "tsconfig.json")).iter().flatten().next();
    let option = |key: &str| Some(normalize(tsconfig?["compilerOptions"][key].as_str()?.as_ref()));
    let built_from = |path: &String| {
        let path = normalize(path.as_ref());
        let output = option("outDir").filter(|it| path.starts_with(it));
        let below = path.strip_prefix(output.or(path.iter().next().map(Into::into))?).ok()?;
        let source = option("rootDir").unwrap_or("src".into()).join(below);
        let source = source.to_str()?.replace('\\', "/");
        let extensions = [".d.ts", ".d.mts", ".js", ".mjs", ".cjs", ".jsx"];
        inside(
            db,
            package,
            extensions.iter().find_map(|it| source.strip_suffix(it)).unwrap_or(&source),
        )
    };
    paths
        .iter()
        .find_map(|path| inside(db, package, path))
        .or_else(|| paths.iter().find_map(built_from))
}

fn inside(db: &dyn Db, package: File, path: &str) -> Option<File> {
    chosen(db, package, &format!("./{}", path.trim_start_matches("./")))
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
