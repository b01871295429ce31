//! The instruction files of a monorepo's other packages.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use agentsmap_packages::workspace::{npm_workspaces, parse_pnpm_packages};

use super::files::expand;
use crate::scope::Scope;
use crate::scope::{read_json, read_text};

const USUAL_PACKAGES: [&str; 5] = ["apps/*", "crates/*", "libs/*", "packages/*", "services/*"];
const MANIFESTS: [&str; 4] = ["package.json", "Cargo.toml", "go.mod", "pyproject.toml"];

/// Returns each file's path and its real path. It looks only where packages are, and never walks
/// the tree.
pub(super) fn find(scope: &Scope) -> Vec<(PathBuf, PathBuf)> {
    let declared = workspaces(&scope.top);
    let globs = declared.iter().map(String::as_str).chain(USUAL_PACKAGES);
    let mut packages: BTreeSet<PathBuf> = globs.flat_map(|glob| expand(&scope.top, glob)).collect();

    let is_package = |folder: &Path| MANIFESTS.iter().any(|name| folder.join(name).is_file());
    for folder in scope.upwards().filter(|folder| *folder != scope.top && is_package(folder)) {
        let beside = folder.parent().into_iter().flat_map(|parent| expand(parent, "*"));
        packages.extend(beside.filter(|folder| is_package(folder)));
    }
    let first_file = |package: &PathBuf| {
        let mut paths = scope.settings.patterns.iter().flat_map(|name| expand(package, name));
        paths.find_map(|path| scope.admit(&path).map(|real| (path, real)))
    };
    packages.iter().filter_map(first_file).collect()
}

fn workspaces(top: &Path) -> Vec<String> {
    let pnpm = read_text(&top.join("pnpm-workspace.yaml")).unwrap_or_default();
    let package = read_json(&top.join("package.json")).unwrap_or_default();
    let npm = npm_workspaces(&package).map(str::to_owned);
    npm.chain(parse_pnpm_packages(&pnpm).unwrap_or_default()).collect()
}
