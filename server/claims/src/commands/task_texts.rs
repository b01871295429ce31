//! The tasks that the text of one file gives to a task runner.

use agentsmap_db::config_file::{parse_jsonc, parse_yaml};
use agentsmap_text::tasks::Runner;
use toml::{Table, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tool {
    Package,
    Recipes(Runner),
    Task,
    Mise,
    Poe,
    Taskipy,
}

#[derive(Debug, Default)]
pub struct Tasks {
    pub list: Vec<Task>,
    /// The file may define further tasks, as through an include.
    pub is_partial: bool,
}

#[derive(Debug, Default)]
pub struct Task {
    /// A `*` stands for any ending.
    pub name: String,
    pub aliases: Vec<String>,
    /// Its name alone runs it: it needs no argument, and is not internal.
    pub stands_alone: bool,
    /// The other tasks that it runs.
    pub needs: Vec<String>,
    /// Its lines of shell, which may hold the runner's own syntax.
    pub lines: Vec<String>,
}

impl Tool {
    /// Whether a file of this name holds this tool's tasks.
    pub fn owns(self, name: &str) -> bool {
        match self {
            Self::Package => name == "package.json",
            Self::Recipes(runner) => runner.file_names().contains(&name),
            Self::Task => name.to_lowercase().starts_with("taskfile.") && name.ends_with("ml"),
            Self::Mise => {
                name.trim_start_matches('.').starts_with("mise.") && name.ends_with(".toml")
            }
            Self::Poe => name == "pyproject.toml" || name.starts_with("poe_tasks."),
            Self::Taskipy => name == "pyproject.toml",
        }
    }

    /// `None` if the file cannot be read, and so may define any task.
    pub fn read(self, file_name: &str, text: &str) -> Option<Tasks> {
        match self {
            Self::Package => scripts(text),
            Self::Recipes(runner) => Some(recipes(runner, text)),
            Self::Task => taskfile(text),
            Self::Mise => mise_config(text),
            Self::Poe if file_name != "pyproject.toml" => None,
            Self::Poe => pyproject(text, "poe"),
            Self::Taskipy => pyproject(text, "taskipy"),
        }
    }
}

impl Task {
    pub fn new(name: &str, lines: Vec<String>) -> Self {
        Self { name: name.to_owned(), stands_alone: true, lines, ..Self::default() }
    }
}

fn scripts(text: &str) -> Option<Tasks> {
    let package = parse_jsonc(text).ok()?;
    let scripts = package["scripts"].as_object().into_iter().flatten();
    let list = scripts.map(|(name, body)| Task::new(name, owned(body.as_str()))).collect();
    Some(Tasks { list, is_partial: !package.is_object() })
}

fn recipes(runner: Runner, text: &str) -> Tasks {
    let tasks = runner.tasks(text);
    let falls_back = text.lines().any(|line| line.starts_with("set fallback"));
    let list = tasks.list.into_iter().map(|it| Task {
        stands_alone: !it.needs_arguments,
        needs: owned(it.needs),
        ..Task::new(it.name, owned(it.body))
    });
    Tasks { list: list.collect(), is_partial: tasks.is_partial || falls_back }
}

fn taskfile(text: &str) -> Option<Tasks> {
    let (file, mut tasks) = (parse_yaml(text).ok()?, Tasks::default());
    for (key, ending) in [("tasks", ""), ("includes", "*")] {
        for (name, task) in file[key].as_hash().into_iter().flatten() {
            let name = name.as_str()?;
            tasks.is_partial |= name == "<<" || task["flatten"].as_bool() == Some(true);
            let list = |key: &str| task[key].as_vec().into_iter().flatten();
            // A task may be one command, a list of commands, or a table that holds either.
            let short = task.as_vec().into_iter().flatten().chain([task]);
            let steps = Vec::from_iter(short.chain(list("cmds")));
            let lines = steps.iter().filter_map(|it| it.as_str().or(it["cmd"].as_str()));
            let before = list("deps").filter_map(|it| it.as_str().or(it["task"].as_str()));
            let aliases = list("aliases").filter_map(|it| it.as_str());
            tasks.list.push(Task {
                name: format!("{name}{ending}"),
                aliases: aliases.map(|it| format!("{it}{ending}")).collect(),
                stands_alone: task["internal"].as_bool() != Some(true)
                    && task["requires"].is_badvalue(),
                needs: owned(before.chain(steps.iter().filter_map(|it| it["task"].as_str()))),
                lines: owned(lines),
            });
        }
    }
    Some(tasks)
}

fn pyproject(text: &str, tool: &str) -> Option<Tasks> {
    let file: Table = text.parse().ok()?;
    let Some(tool) = file.get("tool").and_then(|it| it.get(tool)) else {
        return Some(Tasks::default());
    };
    let list = tool.get("tasks")?.as_table()?.iter().map(|(name, task)| {
        let lines = texts(task, &["cmd", "shell", "sequence", "ref"]);
        // poe takes a bare word in a sequence for another task.
        Task { needs: [lines.clone(), under(task, "deps")].concat(), ..Task::new(name, lines) }
    });
    let is_partial = tool.as_table()?.keys().any(|it| it.starts_with("include") || it == "groups");
    Some(Tasks { list: list.collect(), is_partial })
}

fn mise_config(text: &str) -> Option<Tasks> {
    let file: Table = text.parse().ok()?;
    let tasks = file.get("tasks").and_then(Value::as_table).into_iter().flatten();
    let list = tasks.map(|(name, task)| Task {
        aliases: under(task, "alias"),
        needs: under(task, "depends"),
        ..Task::new(name, texts(task, &["run"]))
    });
    let is_partial = file.get("task_config").and_then(|it| it.get("includes")).is_some();
    Some(Tasks { list: list.collect(), is_partial })
}

/// The strings in `value`. In a table, only those under one of `keys` count.
fn texts(value: &Value, keys: &[&str]) -> Vec<String> {
    match value {
        Value::Array(list) => list.iter().flat_map(|it| texts(it, keys)).collect(),
        Value::Table(table) => {
            keys.iter().filter_map(|it| table.get(*it)).flat_map(|it| texts(it, keys)).collect()
        }
        _ => owned(value.as_str()),
    }
}

fn under(table: &Value, key: &str) -> Vec<String> {
    table.get(key).map(|it| texts(it, &[])).unwrap_or_default()
}

fn owned<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    texts.into_iter().map(str::to_owned).collect()
}
