//! What the project's GitHub workflows run.

use agentsmap_db::config_file::parse_yaml;
use yaml_rust2::Yaml;

use super::shell;
use crate::sources::Sources;

const MAX_FILES: usize = 20;

/// The commands of one job, in their order.
pub struct Job {
    /// Each with the folder that it runs in, which is empty for the root.
    pub commands: Vec<(String, String)>,
    /// It installs something with a command that could not be carried over.
    pub has_lost_install: bool,
}

/// The jobs that check a change on Linux, with a stable toolchain.
pub fn jobs(sources: &Sources) -> Vec<Job> {
    let is_other = pattern!(r"(?i)releas|publish|deploy|nightly|docs|pages|bench|fuzz|miri");
    let files = sources.workflows.iter().filter(|it| !is_other.is_match(&it.name));
    let mut found = Vec::new();
    for workflow in files.take(MAX_FILES).filter_map(|it| parse_yaml(&it.text).ok()) {
        for (name, job) in workflow["jobs"].as_hash().into_iter().flatten() {
            let steps = job["steps"].as_vec().map_or(&[][..], Vec::as_slice);
            let is_nightly = |step: &Yaml| {
                [&step["uses"], &step["with"]["toolchain"]]
                    .iter()
                    .any(|it| text(it).contains("nightly"))
            };
            let is_elsewhere = pattern!("windows|macos").is_match(text(&job["runs-on"]));
            if !is_other.is_match(text(name)) && !is_elsewhere && !steps.iter().any(is_nightly) {
                found.push(read(steps, [job, &workflow].map(|it| &it["defaults"]["run"])));
            }
        }
    }
    found
}

fn read(steps: &[Yaml], defaults: [&Yaml; 2]) -> Job {
    let mut job = Job { commands: Vec::new(), has_lost_install: false };
    for step in steps {
        let folders = [step, defaults[0], defaults[1]].map(|it| text(&it["working-directory"]));
        let mut folder =
            folders.into_iter().find(|it| !it.is_empty()).unwrap_or_default().to_owned();
        let mut commands =
            if step["if"].is_badvalue() { shell::commands(text(&step["run"])) } else { Vec::new() };
        commands.retain(|it| !it.contains('$'));
        let installs =
            |line: &str| pattern!(r"pip3? install|uv sync|poetry install").find_iter(line).count();
        job.has_lost_install |= installs(text(&step["run"])) > installs(&commands.join("\n"));
        for command in commands {
            match command.strip_prefix("cd ") {
                Some(next) => folder = next.to_owned(),
                None => job
                    .commands
                    .push((folder.trim_start_matches('.').trim_matches('/').to_owned(), command)),
            }
        }
    }
    job
}

fn text(value: &Yaml) -> &str {
    value.as_str().unwrap_or_default()
}
