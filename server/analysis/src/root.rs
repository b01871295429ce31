//! Finding the project that a folder is in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentsmap_db::File;
use agentsmap_db::project::{Mode, holds, upwards};
use agentsmap_frameworks::apps;
use agentsmap_packages::workspace;
use agentsmap_protocol::Settings;

use crate::{Database, Host};

/// The nearest app at or above `start`, within its git repository. Without one: the nearest
/// monorepo, else the nearest folder with settings, else the repository, else the nearest with a
/// package or an instruction file, else `start`.
pub fn find_root(start: &Path, host: Arc<dyn Host>) -> PathBuf {
    let db = &Database::new(start, Mode::Static, host);
    let folders: Vec<File> = upwards(db, start).collect();
    let with = |names: &[&str]| {
        folders.iter().find(|folder| names.iter().any(|name| holds(db, **folder, name)))
    };
    // To tell whether a server is an app takes parsing, which a repository's top has no need of.
    let is_app = |folder: &&File| {
        holds(db, **folder, ".git") && folders.len() == 1 || apps::is_app(db, **folder)
    };
    let root = (folders.iter().find(is_app))
        .or_else(|| folders.iter().find(|folder| workspace::may_be_root(db, **folder)))
        .or_else(|| with(&[Settings::FILE_NAME]))
        .or_else(|| with(&[".git"]))
        .or_else(|| with(&[&["package.json"], agentsmap_claims::HOST_FILES].concat()));
    root.map_or(start, |root| root.path(db)).to_path_buf()
}
