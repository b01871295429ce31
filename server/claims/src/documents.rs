//! Which files hold instructions for an agent.

use agentsmap_db::workspace::SAMPLES;
use agentsmap_db::{File, project, settings, tree};
use agentsmap_frameworks::{Db, apps};

const NAMES: &[&str] = &["AGENTS.md", "AGENTS.local.md"];

/// Finds the project's instruction files. A project with neither an app nor such a file at its root
/// is not searched.
#[salsa::tracked]
pub fn instruction_files(db: &dyn Db) -> Vec<File> {
    let root = File::at(db, project::root(db));
    let patterns = settings::settings(db, root).patterns.iter().map(String::as_str);
    let names: Vec<&str> = NAMES
        .iter()
        .copied()
        .chain(patterns.filter(|name| name.ends_with(".md") && !name.contains(['/', '\\'])))
        .collect();
    let is_ours =
        names.iter().any(|name| project::holds(db, root, name)) || !apps::all(db).is_empty();
    let mut found = if is_ours { tree::files_named(db, root, &names) } else { Vec::new() };
    found.retain(|file| {
        let path = project::relative(db, *file);
        // Someone else wrote a skill that is installed in an agent's folder.
        let is_installed = path.as_str().starts_with('.') && path.as_str().contains("/skills/");
        !is_installed && !path.as_str().split('/').any(|part| SAMPLES.contains(&part))
    });

    found
}
