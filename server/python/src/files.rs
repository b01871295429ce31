//! Which files are Python code, and what each one says.

use agentsmap_db::{Db, File, Place, Span, project, tree, walk};

use crate::syntax::{At, Module};

pub fn is_python(db: &dyn Db, file: File) -> bool {
    file.name(db).ends_with(".py")
}

/// The file's syntax. The first use parses it, so ask `agentsmap_index::may_have` before.
#[salsa::tracked]
pub fn module(db: &dyn Db, file: File) -> Module {
    file.derive(db, "python syntax", crate::parse::module).unwrap_or_else(Module::unread)
}

pub fn place(file: File, at: At) -> Place {
    Place { file, span: Span::Bytes(at.start as usize..at.end as usize) }
}

/// The code below `root` that may run in an app: no tests, and nothing installed or ignored.
#[salsa::tracked]
pub fn sources_below(db: &dyn Db, root: File) -> Vec<File> {
    let enter = |folder: File| {
        let is_package = tree::has_entry(db, folder, "__init__.py");
        (is_package || !tree::is_built(db, folder.name(db)))
            && !tree::has_entry(db, folder, "pyvenv.cfg")
            && !["site-packages", "tests"].contains(&folder.name(db))
    };
    let mut files = walk::files_below(db, root, &enter);
    files.retain(|file| {
        is_python(db, *file) && !agentsmap_index::is_test(&project::in_app(db, root, file.path(db)))
    });
    files
}
