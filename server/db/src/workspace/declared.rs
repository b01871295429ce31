//! The files that declare a workspace.

use crate::store::{Db, File};
use crate::{config_file, project};

pub fn is_root(db: &dyn Db, folder: File) -> bool {
    !patterns(db, folder).is_empty() || project::holds(db, folder, "nx.json")
}

/// Like [`is_root`], but also true if the file that would declare the workspace is broken.
pub fn may_be_root(db: &dyn Db, folder: File) -> bool {
    let package = project::package_file(db, folder);
    is_root(db, folder)
        || config_file::pnpm_packages(db, pnpm_file(db, folder)).is_err()
        || (project::package_json(db, folder).is_none()
            && package.text(db).is_some_and(|text| text.contains("\"workspaces\"")))
}

pub fn pnpm_file(db: &dyn Db, folder: File) -> File {
    File::behind(db, &folder.path(db).join(config_file::PNPM_FILE))
}

#[salsa::tracked]
pub(super) fn patterns(db: &dyn Db, root: File) -> Vec<String> {
    let listed = project::package_json(db, root).iter().flat_map(config_file::npm_workspaces);
    let of_pnpm = config_file::pnpm_packages(db, pnpm_file(db, root)).iter().flatten();
    listed.chain(of_pnpm.map(String::as_str)).map(str::to_owned).collect()
}
