//! What a run was started with.

use std::path::{Path, PathBuf};

use agentsmap_protocol::Overrides;

use crate::store::{Db, File};

/// How the package managers of one language lay out a project.
pub struct Ecosystem {
    /// The name of the folders that hold installed packages. No walk enters them.
    pub installed_folder: &'static str,
    /// Whether the folder declares a workspace, or has a broken file that might.
    pub may_be_workspace_root: fn(&dyn Db, File) -> bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Mode {
    /// No module runs, so some facts are unknown.
    Static,
    /// Modules run, on the Bun that `runtime` identifies.
    Evaluated { runtime: String },
}

#[salsa::input(singleton)]
pub struct Project {
    #[returns(deref)]
    pub root: PathBuf,
    pub mode: Mode,
    #[returns(copy)]
    pub ecosystems: &'static [Ecosystem],
    #[default]
    pub overrides: Overrides,
    /// The inputs hold an editor's unsaved text, which no module may run on.
    #[default]
    pub has_unsaved_text: bool,
}

pub fn root(db: &dyn Db) -> &Path {
    Project::get(db).root(db)
}

pub(crate) fn ecosystems(db: &dyn Db) -> &'static [Ecosystem] {
    Project::get(db).ecosystems(db)
}

pub(crate) fn is_installed_folder(db: &dyn Db, name: &str) -> bool {
    ecosystems(db).iter().any(|it| it.installed_folder == name)
}

pub fn overrides(db: &dyn Db) -> &Overrides {
    Project::get(db).overrides(db)
}

pub fn evaluates(db: &dyn Db) -> bool {
    *Project::get(db).mode(db) != Mode::Static
}
