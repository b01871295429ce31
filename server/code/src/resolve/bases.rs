//! The configs that a tsconfig extends, as far as a fresh checkout has them.

use agentsmap_db::{File, config_file, ignored};
use agentsmap_packages::{self as packages, workspace};
use agentsmap_protocol::normalize;
use serde_json::Value;

use super::exports;
use crate::Db;

/// Their absolute paths. A package of the workspace counts, but no installed or generated file.
#[salsa::tracked]
pub(super) fn in_checkout(db: &dyn Db, tsconfig: File) -> Vec<String> {
    let Ok(Some(config)) = config_file::json(db, tsconfig) else { return Vec::new() };
    let names =
        config["extends"].as_array().map_or(std::slice::from_ref(&config["extends"]), |all| all);
    let folder = File::at(db, tsconfig.folder(db));
    let base = |name: &str| {
        let (home, paths) = match name.starts_with('.') {
            true => (folder, vec![name.to_owned()]),
            false => {
                let (package, subpath) = workspace::split_specifier(name);
                let (package, subpath) =
                    (workspace::package(db, folder, package)?, format!(".{subpath}"));
                let exported = exports::targets(
                    &packages::package_json(db, package).as_ref()?["exports"],
                    &subpath,
                );
                (package, [exported, vec![subpath]].concat())
            }
        };
        let spellings = paths
            .iter()
            .flat_map(|it| [it.clone(), format!("{it}.json"), format!("{it}/tsconfig.json")]);
        let mut files =
            spellings.map(|path| File::behind(db, &normalize(&home.path(db).join(path))));
        let is_generated = |file: File| ignored::is_local(db, file, false);
        let file = files.find(|file| {
            file.is_file(db) && !agentsmap_db::is_installed(file.path(db)) && !is_generated(*file)
        })?;
        Some(file.path(db).to_str()?.to_owned())
    };
    names.iter().filter_map(Value::as_str).filter_map(base).collect()
}
