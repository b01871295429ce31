//! Whether the hosts that a project uses will read a file that we have written.

use std::path::Path;

use crate::agents::{self, Agent};
use crate::hook::instruction_files;
use crate::scope::Scope;
use crate::setup::hooks;

/// For each host that gets none of `targets` in some folder: why not, and the fix. They are relative to `root`.
pub fn gaps(root: &Path, targets: &[&str]) -> Vec<String> {
    let folders = targets.iter().filter_map(|it| Some((*it, it.strip_suffix("AGENTS.md")?)));
    let scopes: Vec<_> = folders
        .filter_map(|(file, folder)| Some((file, Scope::of(&root.join(folder)).ok()?)))
        .collect();
    let gap = |agent: &Agent, (file, scope): &(&str, Scope)| {
        let rival =
            agent.rivals.0.iter().find(|name| scope.upwards().any(|it| it.join(name).exists()))?;
        let here = targets.iter().filter_map(|it| dunce::canonicalize(root.join(it)).ok());
        let here: Vec<_> = here.filter(|it| it.parent() == Some(&scope.folder)).collect();
        let is_loaded = (agent.loads)(scope).files.iter().any(|it| here.contains(&it.real));
        let is_hooked = || {
            instruction_files(scope, agent).iter().any(|it| here.contains(&it.real))
                && !hooks::installed(agent, root).is_empty()
        };
        (!is_loaded && !is_hooked()).then(|| {
            format!("{} reads {rival} here, and not {file}. {}", agent.title, agent.rivals.1)
        })
    };
    agents::ALL
        .into_iter()
        .filter_map(|agent| scopes.iter().find_map(|it| gap(agent, it)))
        .collect()
}
