//! What the project's GitHub workflows run.

use agentsmap_claims::shell;
use agentsmap_db::config_file::parse_yaml;
use yaml_rust2::Yaml;

use super::credentials::{is_secret_flag, without_credentials};
use crate::sources::Sources;

const MAX_FILES: usize = 40;
const MAX_COMMAND: usize = 140;

/// The commands of one job, in their order.
#[derive(Default)]
pub struct Job {
    /// Each with the folder that it runs in, which is empty for the root.
    pub commands: Vec<(String, String)>,
    /// It installs a Python package with a command that could not be carried over.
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
            let is_elsewhere =
                ["windows", "macos"].iter().any(|it| text(&job["runs-on"]).contains(it));
            if !is_other.is_match(text(name)) && !is_elsewhere && !steps.iter().any(is_nightly) {
                found.push(read(steps, [job, &workflow].map(|it| &it["defaults"]["run"])));
            }
        }
    }
    found
}

fn read(steps: &[Yaml], defaults: [&Yaml; 2]) -> Job {
    let installs = |text: &str| {
        ["pip install", "pip3 install", "uv sync", "poetry install"]
            .map(|it| text.matches(it).count())
    };
    let mut job = Job::default();
    for step in steps {
        let folders = [step, defaults[0], defaults[1]].map(|it| text(&it["working-directory"]));
        let mut folder =
            folders.into_iter().find(|it| !it.is_empty()).unwrap_or_default().to_owned();
        let (script, mut kept) = (text(&step["run"]).replace("\\\n", " "), String::new());
        // The reader passes over a command within a condition or a loop, which may be one shard of many.
        for words in shell::commands(&script).into_iter().filter(|_| step["if"].is_badvalue()) {
            if let ["cd" | "pushd", next] = words[..] {
                folder = format!("{folder}/{next}");
            } else if let Some(command) = as_written(&script, &words) {
                let names = Vec::from_iter(folder.split('/').filter(|it| !matches!(*it, "" | ".")));
                kept += &command;
                job.commands.push((names.join("/"), command));
            }
        }
        job.has_lost_install |= installs(&script) != installs(&kept);
    }
    job
}

/// The command with its quotes. It is `None` if it needs a variable or a pipe, or may hold a secret.
fn as_written(script: &str, words: &[&str]) -> Option<String> {
    let mut pieces = script.lines().flat_map(|it| it.split("&&"));
    let piece =
        pieces.find(|it| it.split_whitespace().map(shell::unquoted).eq(words.iter().copied()))?;
    let command = piece.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_plain = !command.contains(['$', '`', '*'])
        && !command.contains("://")
        && !command.split([' ', '=']).any(is_secret_flag)
        && without_credentials(&command) == command;
    (is_plain && command.len() <= MAX_COMMAND).then_some(command)
}

fn text(value: &Yaml) -> &str {
    value.as_str().unwrap_or_default()
}
