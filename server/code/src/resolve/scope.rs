//! What bare specifiers mean is the same in all folders up to the next config, so it is worked out once.

use std::sync::Arc;

use agentsmap_db::{File, config_file, project};
use agentsmap_packages::{self as packages, workspace};
use agentsmap_protocol::normalize;
use oxc_resolver::TsConfig;

use super::files;
use crate::Db;

const CONFIGS: [&str; 2] = ["tsconfig.json", "jsconfig.json"];

/// The nearest folder at or above `folder` whose imports resolve as its own do.
#[salsa::tracked(returns(copy))]
pub(super) fn of(db: &dyn Db, folder: File) -> File {
    let is_boundary = folder.path(db) == project::root(db)
        || has_references(db, folder)
        || ["package.json", CONFIGS[0], CONFIGS[1]].iter().any(|it| project::holds(db, folder, it))
        || workspace::is_package(db, folder);
    project::parent(db, folder).filter(|_| !is_boundary).map_or(folder, |parent| of(db, parent))
}

/// The file of the checkout that a bare `specifier` names by a tsconfig or by its own package.
pub(super) fn resolve(db: &dyn Db, scope: File, specifier: &str) -> Option<File> {
    let package =
        project::upwards(db, scope.path(db)).find_map(|it| packages::package_json(db, it).as_ref());
    let is_own = package.is_some_and(|it| it["name"] == workspace::split_specifier(specifier).0);
    let is_plain = specifier.starts_with(|first| !"#/".contains(first))
        && !specifier.contains(['?', '#', ':']);
    if is_own || !is_plain || has_references(db, scope) {
        return files::in_checkout(db, scope.child(db, "_.ts"), specifier);
    }
    let paths =
        loaded(db, nearest_config(db, scope)?).as_ref()?.resolve_path_alias_or_base_url(specifier);
    paths.iter().find_map(|path| {
        files::relative(db, File::at(db, &normalize(path)), specifier.ends_with('/'))
    })
}

/// With references, which config applies depends on each one's `include`.
fn has_references(db: &dyn Db, folder: File) -> bool {
    let config = nearest_config(db, folder)
        .map(|file| config_file::json(db, File::behind(db, file.path(db))));
    config.is_some_and(|json| json.iter().flatten().any(|it| !it["references"][0].is_null()))
}

#[salsa::tracked(returns(copy))]
fn nearest_config(db: &dyn Db, folder: File) -> Option<File> {
    let own = CONFIGS.into_iter().find(|name| project::holds(db, folder, name));
    let above = || nearest_config(db, File::at(db, folder.path(db).parent()?));
    own.map(|name| folder.child(db, name)).or_else(above)
}

#[salsa::tracked(no_eq)]
fn loaded(db: &dyn Db, config: File) -> Option<Arc<TsConfig>> {
    files::tsconfig(db, config)
}
