//! The files that declare a workspace.

use agentsmap_db::{Db, File, project};
use serde_json::Value;

use crate::package::{package_file, package_json};
use crate::pnpm::{pnpm_file, pnpm_packages};

pub fn is_root(db: &dyn Db, folder: File) -> bool {
    !patterns(db, folder).is_empty() || project::holds(db, folder, "nx.json")
}

/// Like [`is_root`], but also true if the file that would declare the workspace is broken.
pub fn may_be_root(db: &dyn Db, folder: File) -> bool {
    let package = package_file(db, folder);
    is_root(db, folder)
        || pnpm_packages(db, pnpm_file(db, folder)).is_err()
        || (package_json(db, folder).is_none()
            && package.text(db).is_some_and(|text| text.contains("\"workspaces\"")))
}

#[salsa::tracked]
pub(super) fn patterns(db: &dyn Db, root: File) -> Vec<String> {
    let listed = package_json(db, root).iter().flat_map(npm_workspaces);
    let of_pnpm = pnpm_packages(db, pnpm_file(db, root)).iter().flatten();
    listed.chain(of_pnpm.map(String::as_str)).map(str::to_owned).collect()
}

/// The `workspaces` of a package.json, in npm's form or in Yarn's.
pub fn npm_workspaces(package: &Value) -> impl Iterator<Item = &str> {
    let declared = &package["workspaces"];
    let listed = declared.as_array().or(declared["packages"].as_array());
    listed.into_iter().flatten().filter_map(Value::as_str)
}
