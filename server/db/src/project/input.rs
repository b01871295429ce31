//! What a run was started with.

use std::path::{Path, PathBuf};

use agentsmap_protocol::Overrides;

use crate::store::Db;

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
    #[default]
    pub overrides: Overrides,
    /// The inputs hold an editor's unsaved text, which no module may run on.
    #[default]
    pub has_unsaved_text: bool,
}

pub fn root(db: &dyn Db) -> &Path {
    Project::get(db).root(db)
}

pub fn overrides(db: &dyn Db) -> &Overrides {
    Project::get(db).overrides(db)
}

pub fn evaluates(db: &dyn Db) -> bool {
    *Project::get(db).mode(db) != Mode::Static
}
