//! What the frameworks of Python share: the project, its code, its env vars and the machine's set-up.

pub(crate) mod env;
mod env_reads;
pub(crate) mod project;

use agentsmap_db::File;
use agentsmap_python::machine::Setup;
use agentsmap_python::sources_below;

use crate::{Db, Reach};

/// What every framework tells the machine. Each adds the files that matter to it.
pub(crate) const SETUP: Setup = Setup {
    settings_classes: &[
        "pydantic_settings.BaseSettings",
        "pydantic.BaseSettings",
        "pydantic.v1.BaseSettings",
    ],
    reads_env: env::read_by_library,
    ..Setup::PLAIN
};

/// The files are documents, since only a reader that needs one parses it.
pub(crate) fn reach(db: &dyn Db, root: File) -> Reach {
    Reach { documents: sources_below(db, root).clone(), code: vec![root], ..Reach::default() }
}
