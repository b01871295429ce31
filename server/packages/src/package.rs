//! What a folder's package.json says.

use agentsmap_db::project::upwards;
use agentsmap_db::{Db, File, config_file};
use serde_json::Value;

use crate::pnpm::{pnpm_file, yaml_string};

pub fn package_file(db: &dyn Db, folder: File) -> File {
    File::behind(db, &folder.path(db).join("package.json"))
}

#[salsa::tracked]
pub fn package_json(db: &dyn Db, folder: File) -> Option<Value> {
    config_file::json(db, package_file(db, folder)).clone().ok()?
}

pub fn depends_on(db: &dyn Db, folder: File, package: &str) -> bool {
    dependency(db, folder, package).is_some()
}

/// The major version of `package` that the nearest package.json to name it asks for. It is `None`
/// for a tag, or a range that allows several.
pub fn major_version(db: &dyn Db, folder: File, package: &str) -> Option<u32> {
    let range = version_range(db, folder, package)?;
    let version = range.trim().trim_start_matches(['^', '~', '=', 'v']);
    version.split('.').next().filter(|_| !version.contains(['|', ' ']))?.parse().ok()
}

/// The range of `package` in the nearest package.json to name it, or in the catalog that it points to.
pub fn version_range(db: &dyn Db, folder: File, package: &str) -> Option<String> {
    let range =
        upwards(db, folder.path(db)).find_map(|it| dependency(db, it, package))?.as_str()?;
    match range.strip_prefix("catalog:") {
        Some(catalog) => {
            upwards(db, folder.path(db)).find_map(|it| in_catalog(db, it, catalog, package))
        }
        None => Some(range.to_owned()),
    }
}

/// The range that a catalog gives, which pnpm keeps in its own file and Bun in package.json.
fn in_catalog(db: &dyn Db, root: File, catalog: &str, package: &str) -> Option<String> {
    let named = ["catalogs", if catalog.is_empty() { "default" } else { catalog }, package];
    let paths = [&named[..], &["catalog", package]];
    let paths = &paths[..if named[1] == "default" { 2 } else { 1 }];
    let of_pnpm = pnpm_file(db, root).text(db);
    let of_bun = package_json(db, root).iter().flat_map(|it| [&it["workspaces"], it]);
    let mut of_bun = of_bun
        .flat_map(|top| paths.iter().map(move |keys| keys.iter().fold(top, |it, key| &it[key])));
    let of_pnpm = paths.iter().find_map(|keys| yaml_string(of_pnpm?, keys));
    of_pnpm.or_else(|| of_bun.find_map(Value::as_str).map(str::to_owned))
}

fn dependency<'db>(db: &'db dyn Db, folder: File, package: &str) -> Option<&'db Value> {
    let manifest = package_json(db, folder).as_ref()?;
    ["dependencies", "devDependencies"].iter().find_map(|key| manifest[key].get(package))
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
