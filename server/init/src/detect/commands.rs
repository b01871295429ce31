//! Chooses the commands. For each job the project's task runner is the best witness, then CI, and
//! then the toolchain.

use agentsmap_claims::{Task, Tool, shell};
use agentsmap_protocol::{McpConfig, ProjectType};
use agentsmap_text::tasks::Runner;

use super::label::{Label, TASK_NAMES};
use super::packages::Packages;
use super::tasks::Tasks;
use super::workflows::{self, Job};
use super::{Evidence, among, distinct, mcp, parts, python, toolchains};
use crate::sources::Sources;
use crate::warnings::Warnings;

/// Each label, with the most commands that it may have for one language.
const ROOM: [(Label, usize); 6] = [
    (Label::Install, 4),
    (Label::Database, 2),
    (Label::Build, 1),
    (Label::Run, 1),
    (Label::Test, 1),
    (Label::Lint, 2),
];

/// Whose code a command works on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// A task of a runner that serves any language, such as make.
    All,
    JavaScript,
    Python,
    Rust,
    Go,
    Other,
}

pub fn list(evidence: &Evidence<'_>, kind: ProjectType, server: &McpConfig) -> Vec<String> {
    let Evidence { sources, packages, readme, code } = evidence;
    let jobs = workflows::jobs(sources);
    let mut commands = chosen(sources, packages, &jobs, "", &readme.warnings);
    for folder in parts::below(sources) {
        let part = Sources::read(&sources.root.join(folder));
        let own = chosen(&part, &Packages::read(&part), &jobs, folder, &readme.warnings);
        commands.extend(own.iter().map(|it| parts::join(folder, it)));
    }
    if commands.iter().all(|it| Label::of(it) != Some(Label::Run)) {
        // Clients do not start a server on HTTP, so someone has to.
        let script =
            mcp::script(evidence).filter(|_| server.port.is_some()).map(|words| words.join(" "));
        let is_service = matches!(kind, ProjectType::Web | ProjectType::Orchestration);
        let compose = evidence
            .compose()
            .filter(|it| is_service && (it.contains("build:") || code.count == 0));
        let start = script.or(compose.map(|_| toolchains::COMPOSE_UP.to_owned()));
        commands.extend(start.filter(|it| !readme.warnings.forbid(it)));
    }
    commands.sort_by_cached_key(|it| Label::of(it).unwrap_or(Label::Run));
    commands
}

/// The tests and lints to run before finishing. There are none unless the tests are the whole suite.
pub fn checks(sources: &Sources, commands: &[String]) -> Vec<String> {
    let is_check = |it: &&String| {
        let (folder, command) = parts::split(it);
        matches!(Label::of(it), Some(Label::Test | Label::Lint))
            && !Tasks::read(sources, folder).rewrites(command)
    };
    let checks = Vec::from_iter(commands.iter().filter(is_check).cloned());
    let tests = checks.iter().filter(|it| Label::of(it) == Some(Label::Test));
    let tested = Vec::from_iter(tests.map(|it| parts::split(it).0));
    let is_whole =
        !tested.is_empty() && parts::with_tests(sources).iter().all(|it| tested.contains(it));
    if is_whole { checks } else { Vec::new() }
}

/// How to run one test, given the command for all of them.
pub fn one_test(sources: &Sources, all: &str) -> Option<String> {
    let (folder, command) = parts::split(all);
    let text = Tasks::read(sources, folder).expanded(command);
    let last = text.trim_end().lines().next_back()?;
    let program = Vec::from_iter(last.split_whitespace().filter(|it| !it.starts_with("--")));
    // A script that starts other scripts, as through Turbo, does not hand them a file.
    let is_direct_script = reach(command) == Reach::JavaScript && text.lines().count() == 2;
    let one = match program[..] {
        ["cargo", "test", ..] if last.contains("--workspace") => {
            "cargo test --workspace NAME".to_owned()
        }
        ["cargo", "test", ..] => "cargo test NAME".to_owned(),
        ["go", "test", ..] if last.contains(" ./...") => "go test ./... -run NAME".to_owned(),
        ["vitest" | "jest"] | ["vitest", "run"] | ["bun", "test"] if is_direct_script => {
            format!("{command}{} FILE", if command.starts_with("npm") { " --" } else { "" })
        }
        _ => format!("{}pytest -k NAME", command.split_once("pytest")?.0),
    };
    Some(parts::join(folder, &one))
}

/// The commands of one folder, of which `sources` are the files.
fn chosen(
    sources: &Sources,
    packages: &Packages,
    jobs: &[Job],
    folder: &str,
    warnings: &Warnings,
) -> Vec<String> {
    let tasks = Tasks::read(sources, "");
    let mut witnesses = [
        from_tasks(sources, &tasks, warnings),
        from_ci(sources, packages, jobs, folder),
        toolchains::standard(sources, packages),
    ];
    for witness in &mut witnesses {
        witness.retain(|it| {
            !warnings.forbid(it) && (Label::of(it) != Some(Label::Lint) || !tasks.rewrites(it))
        });
    }
    let mut commands: Vec<String> = Vec::new();
    for (label, room) in ROOM {
        let best = |wanted: Reach| {
            let fits = |it: &&String| Label::of(it) == Some(label) && reach(it) == wanted;
            let mut found = witnesses.iter().map(|it| distinct(it.iter().filter(fits).cloned()));
            found.find(|it| !it.is_empty()).into_iter().flatten().take(room)
        };
        let general = Vec::from_iter(best(Reach::All));
        // A task for setting up may install only some hooks, and leave the packages to their manager.
        let done = general.iter().map(|it| tasks.expanded(it).to_lowercase()).collect::<String>();
        let is_left = |it: &String| {
            general.is_empty()
                || label == Label::Install && !done.contains(it.split(' ').next().unwrap_or(it))
        };
        let languages = [Reach::JavaScript, Reach::Python, Reach::Rust, Reach::Go, Reach::Other];
        commands.extend(languages.into_iter().flat_map(best).filter(is_left));
        commands.extend(general);
    }
    commands
}

/// For each usual job, the task that has its name.
fn from_tasks(sources: &Sources, tasks: &Tasks, warnings: &Warnings) -> Vec<String> {
    let manager = python::manager(sources);
    let in_python = manager.map_or(String::new(), |it| format!("{it} run "));
    let scripts = toolchains::javascript_manager(sources).unwrap_or("npm");
    let call = |(tool, Task { name, .. }): &(Tool, Task)| match tool {
        Tool::Package => format!("{scripts} run {name}"),
        Tool::Recipes(Runner::Make) => format!("make {name}"),
        Tool::Recipes(Runner::Just) => format!("just {name}"),
        Tool::Task => format!("task {name}"),
        Tool::Mise => format!("mise run {name}"),
        Tool::Poe => format!("{in_python}poe {name}"),
        Tool::Taskipy => format!("{in_python}task {name}"),
    };
    let works = |label: Label, command: &str| {
        let text = tasks.expanded(command);
        let body = text.split_once('\n').map_or("", |it| it.1);
        // A recipe may use a manager that the project's own install does not bring.
        let mut programs = body
            .lines()
            .filter_map(|it| it.split_whitespace().next())
            .map(|it| it.trim_start_matches('@'));
        !programs.any(|it| among("uv poetry pdm hatch", it) && Some(it) != manager)
            && !body.contains("no test specified")
            && !warnings.forbid(command)
            && match label {
                Label::Install => {
                    body.split_whitespace().any(|it| among("install sync download", it))
                }
                Label::Lint => !tasks.rewrites(command),
                _ => true,
            }
    };
    let mut commands: Vec<String> = Vec::new();
    for (label, names) in TASK_NAMES {
        let mut found: Vec<String> = Vec::new();
        for name in names.split(' ') {
            let named = tasks
                .own
                .iter()
                .filter(|it| it.1.stands_alone && it.1.name.replace(['-', '_'], ":") == name);
            for command in named.map(call).filter(|it| works(label, it)) {
                if found.iter().all(|it| reach(it) != reach(&command)) {
                    found.push(command);
                }
            }
        }
        commands.extend(found);
    }
    commands
}

/// The toolchains' commands that CI runs in the folder: those of the job that tests it, and any job's lints.
fn from_ci(sources: &Sources, packages: &Packages, jobs: &[Job], folder: &str) -> Vec<String> {
    let manager = python::manager(sources);
    let is_workspace = packages.cargo["workspace"]["members"].is_array();
    let works_here = |command: &&String| {
        let words = shell::commands(command).concat();
        let is_real = |it: &&str| {
            let is_path = !it.starts_with('-') && (it.contains('/') || it.ends_with(".txt"));
            !is_path
                || !it.starts_with(['/', '~'])
                    && !it.contains("../")
                    && sources.has(it.trim_end_matches("..."))
        };
        let has = |word: &str| words.contains(&word);
        words.iter().all(is_real)
            && match reach(command) {
                Reach::Rust => {
                    sources.has("Cargo.toml")
                        && (!is_workspace || has("--workspace") || has("--all"))
                }
                Reach::Go => sources.has("go.mod"),
                // A manager's environment is not on PATH.
                Reach::Python => {
                    let starter =
                        words.first().copied().filter(|it| among("uv poetry pdm pipenv", it));
                    starter == manager && python::is_project(sources)
                }
                _ => false,
            }
    };
    let (mut tested, mut lints) = (Vec::new(), Vec::new());
    for job in jobs {
        let here = job.commands.iter().filter(|it| it.0 == folder).map(|it| &it.1);
        let (mut kept, lost): (Vec<&String>, Vec<&String>) = here.partition(works_here);
        kept.retain(|it| {
            !pattern!(r"install( (-U|--upgrade|pip|wheel|setuptools))+$").is_match(it)
        });
        let installs =
            |it: &&String| reach(it) == Reach::Python && Label::of(it) == Some(Label::Install);
        // A Python tool is there only if the job's whole install comes with it.
        let has_tools =
            kept.iter().any(installs) && !job.has_lost_install && !lost.iter().any(installs);
        kept.retain(|it| has_tools || reach(it) != Reach::Python);
        if tested.is_empty() && kept.iter().any(|it| Label::of(it) == Some(Label::Test)) {
            tested = kept;
        } else {
            let is_installed = |it: &&String| reach(it) != Reach::Python || manager.is_some();
            lints.extend(
                kept.into_iter()
                    .filter(|it| Label::of(it) == Some(Label::Lint) && is_installed(it)),
            );
        }
    }
    tested.into_iter().chain(lints).cloned().collect()
}

fn reach(command: &str) -> Reach {
    match command.split(' ').next().unwrap_or_default() {
        "make" | "just" | "task" | "mise" => Reach::All,
        "npm" | "pnpm" | "yarn" | "bun" => Reach::JavaScript,
        "cargo" => Reach::Rust,
        "go" | "golangci-lint" => Reach::Go,
        "uv" | "poetry" | "pdm" | "pipenv" | "pip" | "pip3" | "python" | "python3" | "pytest"
        | "tox" | "poe" | "ruff" | "mypy" | "flake8" => Reach::Python,
        _ => Reach::Other,
    }
}
