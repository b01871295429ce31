//! The tasks of one folder's runners, and what they run in turn.

use agentsmap_claims::{Task, Tool};
use agentsmap_text::tasks::Runner;

use super::evidence::among;
use crate::sources::Sources;

/// A runner that serves any language comes first, since its tasks cover the most.
const TOOLS: [Tool; 7] = [
    Tool::Recipes(Runner::Just),
    Tool::Task,
    Tool::Mise,
    Tool::Recipes(Runner::Make),
    Tool::Poe,
    Tool::Taskipy,
    Tool::Package,
];
const MISE_SCRIPTS: [&str; 5] =
    [".mise/tasks/", "mise/tasks/", ".config/mise/tasks/", "mise-tasks/", ".mise-tasks/"];
const MISE_CONFIGS: &str =
    ".mise/config.toml mise/config.toml .config/mise.toml .config/mise/config.toml";
const CALLERS: &str = "npm pnpm yarn bun make $(MAKE) just task mise poe run-s run-p npm-run-all";
const MAX_MEMBERS: usize = 100;

pub struct Tasks {
    pub own: Vec<(Tool, Task)>,
    /// The scripts of the packages below the folder, which a workspace's runner may start.
    members: Vec<Task>,
}

impl Tasks {
    /// `folder` is empty for the root.
    pub fn read(sources: &Sources, folder: &str) -> Self {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let files = Vec::from_iter(sources.files.iter().filter_map(|it| it.strip_prefix(&start)));
        let text = |name: &str| sources.open(&format!("{start}{name}")).map(|it| it.text);
        let read = |tool: Tool, name: &str| {
            text(name).and_then(|it| tool.read(name, &it)).unwrap_or_default().list
        };
        let mut own = Vec::new();
        for tool in TOOLS {
            for name in &files {
                if !name.contains('/') && tool.owns(name)
                    || tool == Tool::Mise && among(MISE_CONFIGS, name)
                {
                    own.extend(read(tool, name).into_iter().map(|it| (tool, it)));
                } else if tool == Tool::Mise
                    && let Some(task) = MISE_SCRIPTS.iter().find_map(|it| name.strip_prefix(*it))
                {
                    let task = task.split('.').next().unwrap_or(task).replace('/', ":");
                    own.extend(text(name).map(|it| (tool, Task::new(&task, vec![it]))));
                }
            }
        }
        let packages = files.iter().filter(|it| it.ends_with("/package.json")).take(MAX_MEMBERS);
        Self { own, members: packages.flat_map(|it| read(Tool::Package, it)).collect() }
    }

    /// The command, and then the lines of each task that it may run.
    pub fn expanded(&self, command: &str) -> String {
        let mut lines = vec![command.to_owned()];
        let mut left = Vec::from_iter(self.own.iter().map(|it| (true, &it.1)));
        left.extend(self.members.iter().map(|it| (false, it)));
        let mut next = 0;
        while let Some(text) = lines.get(next).cloned() {
            next += 1;
            for call in text.split(['\n', '&', ';']) {
                let words = call.split_whitespace().map(|it| it.trim_matches(['@', '"', '\'']));
                let words = Vec::from_iter(words);
                let is_call = words.iter().any(|it| among(CALLERS, it));
                let is_wide = words
                    .iter()
                    .any(|it| among("turbo nx lerna -r --recursive --workspaces --filter", it));
                left.retain(|(is_own, task)| {
                    let runs = (if *is_own { is_call } else { is_wide })
                        && words.contains(&task.name.as_str());
                    if runs {
                        lines.extend(task.needs.iter().map(|it| format!("task {it}")));
                        lines.extend(task.lines.iter().cloned());
                    }
                    !runs
                });
            }
        }
        lines.join("\n")
    }

    /// Whether the command changes the project's files, as a formatter does.
    pub fn rewrites(&self, command: &str) -> bool {
        let formats =
            pattern!(r"\b(cargo fmt|go fmt|ruff format|black|isort|dprint fmt|pre-commit run)\b");
        let writes = pattern!(
            r"--(write|fix|apply|update-?[sS]napshots?)\b|\b(prettier|gofmt|gofumpt|goimports) .*-w\b"
        );
        let only_reports =
            |part: &str| part.split(' ').any(|it| among("--check --check-only --diff -c", it));
        let text = self.expanded(command);
        text.split(['\n', '&', ';'])
            .any(|it| writes.is_match(it) || formats.is_match(it) && !only_reports(it))
    }
}
