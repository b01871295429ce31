//! What a folder's package.json says.

use serde_json::Value;

use super::folders::upwards;
use crate::config_file;
use crate::store::{Db, File};

pub fn package_file(db: &dyn Db, folder: File) -> File {
    File::behind(db, &folder.path(db).join("package.json"))
}

#[salsa::tracked]
pub fn package_json(db: &dyn Db, folder: File) -> Option<Value> {
    config_file::json(db, package_file(db, folder)).clone().ok()?
}

pub fn depends_on(db: &dyn Db, folder: File, package: &str) -> bool {
    let Some(manifest) = package_json(db, folder) else { return false };
    ["dependencies", "devDependencies"].iter().any(|key| manifest[key].get(package).is_some())
}

/// A config is left over from a former framework if another tool builds the package, and neither it
/// nor its workspace depends on one of `packages`.
pub fn has_dropped(db: &dyn Db, folder: File, packages: &[&str]) -> bool {
    const BUILDERS: &[&str] = &["parcel", "react-router", "react-scripts", "vite", "webpack"];
    let build = package_json(db, folder).as_ref().and_then(|it| it["scripts"]["build"].as_str());
    let runs =
        |programs: &[&str]| build.unwrap_or_default().split(' ').any(|it| programs.contains(&it));
    let uses = |folder: File| packages.iter().any(|package| depends_on(db, folder, package));
    runs(BUILDERS) && !runs(packages) && !upwards(db, folder.path(db)).any(uses)
}
