//! The folders of a project that are installed and tested on their own.

use super::code::{is_aside, is_product};
use super::evidence::among;
use crate::sources::Sources;

const MANIFESTS: &str = "package.json pyproject.toml requirements.txt Cargo.toml go.mod Gemfile";
const MAX_PARTS: usize = 3;

/// Each folder that has a manifest and a tenth of the code, unless the root's workspace holds it.
pub fn below(sources: &Sources) -> Vec<&str> {
    let all = code_in(sources, |_| true);
    let mut folders: Vec<&str> = Vec::new();
    for (folder, name) in sources.files.iter().filter_map(|it| it.rsplit_once('/')) {
        let is_part = among(MANIFESTS, name)
            && folder.matches('/').count() < 2
            && folder.chars().all(|it| it.is_alphanumeric() || "-_./".contains(it))
            && !is_aside(&format!("{folder}/{name}"))
            && !folders.iter().any(|it| *it == folder || is_in(folder, it))
            && !is_workspace(sources, name)
            && code_in(sources, |it| is_in(it, folder)) * 10 >= all;
        folders.extend(is_part.then_some(folder));
    }
    folders.truncate(MAX_PARTS);
    folders
}

/// The parts that have tests. The root, which is the empty name, counts if a tenth of the code is left to it.
pub fn with_tests(sources: &Sources) -> Vec<&str> {
    let parts = below(sources);
    let owner = |file: &str| parts.iter().copied().find(|it| is_in(file, it)).unwrap_or_default();
    let has_root = code_in(sources, |it| owner(it).is_empty()) * 10 >= code_in(sources, |_| true);
    let tests = sources.files.iter().filter(|it| agentsmap_index::is_test(it));
    let mut owners =
        Vec::from_iter(tests.map(|it| owner(it)).filter(|it| has_root || !it.is_empty()));
    owners.sort_unstable();
    owners.dedup();
    owners
}

/// Splits `(cd folder && command)`. The folder is empty for the root.
pub fn split(command: &str) -> (&str, &str) {
    let inner =
        command.strip_prefix("(cd ").and_then(|it| it.strip_suffix(')')?.split_once(" && "));
    inner.unwrap_or(("", command))
}

pub fn join(folder: &str, command: &str) -> String {
    if folder.is_empty() { command.to_owned() } else { format!("(cd {folder} && {command})") }
}

fn is_workspace(sources: &Sources, manifest: &str) -> bool {
    let says = |words: &str| sources.manifest(manifest).is_some_and(|it| it.contains(words));
    match manifest {
        "package.json" => {
            says("\"workspaces\"") || sources.has(agentsmap_packages::workspace::PNPM_FILE)
        }
        _ => says("[workspace") || says("[tool.uv.workspace"),
    }
}

fn code_in(sources: &Sources, is_wanted: impl Fn(&str) -> bool) -> usize {
    sources.files.iter().filter(|it| is_wanted(it) && is_product(it)).count()
}

fn is_in(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|it| it.starts_with('/'))
}
