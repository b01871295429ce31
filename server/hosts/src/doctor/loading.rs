//! Which bytes each host loads by itself, and where it cuts them.

use std::path::PathBuf;

use agentsmap_protocol::{Health, RelativePath, StatusOutput, Topic};

use super::checks::Checks;
use crate::agents::{self, Loaded};
use crate::scope::Scope;

const SHORTEN: &str =
    "Shorten the text, or set a large section to \"file\" under `sections` in .agents-md.json";

/// `apps` are the folders in which an agent may also be started.
pub(super) fn examine(checks: &mut Checks, status: &StatusOutput, place: &Scope, apps: &[PathBuf]) {
    let others: Vec<Scope> =
        apps.iter().filter(|it| **it != place.folder).filter_map(|it| Scope::of(it).ok()).collect();
    let describe = |file: &Loaded| {
        let name = match file.real.starts_with(&place.top) {
            true => RelativePath::between(&place.top, &file.real).to_string(),
            false => file.real.display().to_string(),
        };
        let size = file.real.metadata().map_or(0, |it| it.len());
        file.cut_at.map_or(format!("{name} ({size} bytes)"), |cut| {
            format!("{name} (cut after {cut} of {size} bytes)")
        })
    };
    for agent in agents::ALL {
        let (title, here) = (agent.title, (agent.loads)(place).files);
        let elsewhere: Vec<Loaded> = others.iter().flat_map(|it| (agent.loads)(it).files).collect();
        for file in here.iter().chain(&elsewhere).filter(|it| it.cut_at.is_some()) {
            checks.problem(
                Topic::Size,
                Health::Warning,
                format!("{title} reads only a part of {}", describe(file)),
                SHORTEN,
            );
        }
        if agent.is_default() || agent.is_present() || status.other_hooks.contains_key(agent.name) {
            let files = if here.is_empty() {
                "no instruction file".to_owned()
            } else {
                Vec::from_iter(here.iter().map(describe)).join(", ")
            };
            checks.fine(Topic::Loads, format!("{title} loads {files}"));
        }
    }
    checks.otherwise(Topic::Size, "The files are within the hosts' caps");
}
