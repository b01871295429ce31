//! The sentences that point to a file, in place of a table of what that file holds.

use agentsmap_db::{File, project};
use agentsmap_protocol::{App, RelativePath, Section};

use crate::prose::prose;
use crate::{Db, Layout, Prose};

/// Items that are spread over more files than this have no place to point to.
const MAX_FILES: usize = 2;

/// Adds those that any framework's facts give, and the `lines` of the libraries.
pub(crate) fn add(
    db: &dyn Db,
    root: File,
    facts: &App,
    env_schema: Option<File>,
    lines: &[(Section, Prose)],
    layout: &mut Layout,
) {
    let homes = |files: Vec<&RelativePath>| {
        let mut files = files;
        files.sort();
        files.dedup();
        let name =
            |it: &&RelativePath| Prose::path(db, root, File::at(db, &it.under(project::root(db))));
        (1..=MAX_FILES).contains(&files.len()).then(|| Prose::join(files.iter().map(name), " and "))
    };
    let rewrites = homes(facts.rewrites.iter().map(|it| &it.file).collect());
    let schema = env_schema.map(|it| Prose::path(db, root, it));
    let own = [
        rewrites.map(|it| (Section::Rewrites, prose!["Rewrites and redirects are in ", it, "."])),
        schema.map(|it| (Section::Env, prose!["Declare an env var in ", it, "."])),
    ];
    for (section, line) in own.into_iter().flatten() {
        if layout.pointers.iter().all(|it| it.0 != section) {
            layout.pointers.push((section, line));
        }
    }
    // A tool's line only says to put a new one beside the rows.
    layout.pointers.extend(lines.iter().filter(|it| it.0 != Section::Tools).cloned());
}
