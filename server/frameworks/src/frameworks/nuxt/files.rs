//! Which files hold the app's code.

use agentsmap_code::sources_below;
use agentsmap_db::{File, project};

use super::config;
use super::layers::{Layer, layers};
use crate::Db;

/// The folders of a layer whose source lies in its root, among scripts and other tools' files.
const FOLDERS: [&str; 7] =
    ["components", "composables", "layouts", "middleware", "plugins", "stores", "utils"];

pub(super) fn code_folders(db: &dyn Db, layer: &Layer) -> Vec<File> {
    let mut folders = vec![layer.src];
    if layer.src == layer.root {
        folders = FOLDERS.iter().map(|it| layer.src.child(db, it)).chain([layer.pages]).collect();
    }
    folders.extend([layer.server, layer.root.child(db, "shared")]);
    folders
}

#[salsa::tracked]
pub(super) fn own_sources(db: &dyn Db, root: File) -> Vec<File> {
    let mut files = Vec::new();
    for layer in layers(db, root) {
        files.extend(code_folders(db, layer).into_iter().flat_map(|it| sources_below(db, it, &[])));
        files.extend(project::first_file(db, layer.src, &["app.vue"]));
        files.extend(config::file(db, layer.root));
    }
    files
}
