//! What the frameworks of Python share: the project, its code, its env vars and the machine's set-up.

pub(crate) mod env;
mod env_reads;
pub(crate) mod project;
pub(crate) mod servers;

use agentsmap_db::{Content, File};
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
    let mut documents = sources_below(db, root).clone();
    // A huge module was made by a program. It is a doubt, and holds no block back.
    documents.retain(|it| !matches!(it.content(db), Content::TooLarge));
    Reach { documents, code: vec![root], ..Reach::default() }
}
