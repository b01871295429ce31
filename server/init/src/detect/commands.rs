//! The commands to set up, build and test: the README's, if the files bear them out, then the
//! project's scripts.

use agentsmap_protocol::{McpConfig, ProjectType};

use super::{Evidence, among, distinct, mcp, scripts, shell};
use crate::readme::{Form, Part};

const SHELLS: &str = "sh bash shell zsh console shell-session sh-session terminal text";
const MAX_COMMANDS: usize = 14;
const MAX_PER_JOB: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Job {
    SetUp,
    Build,
    Test,
    Lint,
    Run,
}

pub fn list(evidence: &Evidence<'_>, kind: ProjectType, server: &McpConfig) -> Vec<String> {
    let mut all = from_readme(evidence, kind);
    all.extend(scripts::defined(evidence));
    if kind == ProjectType::Orchestration
        && evidence.compose().is_some()
        && !all.iter().any(|it| it.contains("compose up"))
    {
        all.push("docker compose up".to_owned());
    }
    // Clients do not start a server on HTTP, so someone has to.
    if server.port.is_some() && all.iter().all(|it| job(it) != Job::Run) {
        all.extend(mcp::script(evidence).map(|words| words.join(" ")));
    }
    all.retain(|command| !evidence.readme.warnings.forbid(command));
    let mut commands: Vec<String> = Vec::new();
    let same = |command: &str| {
        command
            .replace(" run ", " ")
            .replace(" install", "")
            .replace("npm ci", "npm")
            .replace("npm i", "npm")
    };
    for command in distinct(all) {
        let peers = commands.iter().filter(|other| job(other) == job(&command)).count();
        if peers < MAX_PER_JOB && commands.iter().all(|other| same(other) != same(&command)) {
            commands.push(command);
        }
    }
    commands.truncate(MAX_COMMANDS);
    commands.sort_by_key(|command| job(command));
    commands
}

fn from_readme(evidence: &Evidence<'_>, kind: ProjectType) -> Vec<String> {
    let for_developers = pattern!(
        r"develop|contribut|\bbuild|\btest(s|ing)?\b|hacking|from source|compil|\blint|locally"
    );
    let for_anyone = pattern!(
        r"set ?-?up|setting up|install|getting started|quick ?start|\brun|commands|scripts|usage|bringing up"
    );
    let elsewhere = pattern!(
        r"deploy|releas|publish|production|upgrad|updating|uninstall|clean|troubleshoot|example|windows|migrating"
    );
    // The "usage" of a library or a tool is about its users' projects.
    let is_run_here = matches!(
        kind,
        ProjectType::Web | ProjectType::Orchestration | ProjectType::Docs | ProjectType::Unknown
    );
    let mut commands = Vec::new();
    // A `cd` holds until the next heading.
    let mut away: Option<&Vec<String>> = None;
    for Part { headings, form, text } in &evidence.readme.parts {
        let is_under = |pattern: &regex::Regex| headings.iter().any(|it| pattern.is_match(it));
        let is_shell = match form {
            Form::Block(language) => language.is_empty() || among(SHELLS, language),
            Form::Span => text.contains(' ') && is_under(for_developers),
            Form::Paragraph => false,
        };
        let is_wanted = is_under(for_developers)
            || (is_under(for_anyone) && (is_run_here || text.contains("git clone")));
        if !is_shell || !is_wanted || is_under(elsewhere) {
            continue;
        }
        for command in shell::commands(text) {
            if let Some(folder) = command.strip_prefix("cd ") {
                let is_clone = !folder.trim_end_matches('/').contains('/')
                    && (text.contains("git clone") && commands.is_empty()
                        || !evidence.sources.has(folder) && !among("build out target", folder));
                away = (!is_clone && folder != "..").then_some(headings);
            } else if away != Some(headings) && is_borne_out(evidence, &command) {
                commands.push(command);
            }
        }
    }
    commands
}

/// Whether the command works on this checkout: each script, target and path that it names exists.
fn is_borne_out(evidence: &Evidence<'_>, command: &str) -> bool {
    let Evidence { sources, packages, .. } = evidence;
    let Some(words) = shlex::split(command) else { return false };
    let words: Vec<&str> =
        words.iter().map(String::as_str).skip_while(|it| it.contains('=')).collect();
    let exists =
        |path: &str| !path.starts_with(['/', '~']) && !path.contains("..") && sources.has(path);
    let is_path = pattern!(r"^[^-=$][^=$]*(/|\.(sh|py|[cm]?[jt]s|txt|ya?ml|toml|json|rb|go)$)");
    let are_paths_real =
        words.iter().all(|it| !is_path.is_match(it) || exists(it.trim_end_matches("...")));
    let has_script = |name: &str| packages.npm["scripts"][name].is_string();
    let only_flags = |rest: &[&str]| {
        rest.iter().all(|word| word.starts_with('-') && !among("-g --global", word))
    };
    let is_python = ["pyproject.toml", "setup.py", "requirements.txt", "Pipfile"]
        .iter()
        .any(|it| sources.has(it));
    let is_python_tool = |tool: &str| {
        is_python
            && among(
                "pytest tox nox ruff mypy black flake8 pre-commit mkdocs uvicorn flask alembic",
                tool,
            )
            && sources
                .manifests
                .iter()
                .any(|it| it.text.contains(tool) || it.name.starts_with(tool))
    };
    let python_manager = scripts::python_manager(sources);
    let words = match words[..] {
        [manager, "run", ref rest @ ..] if python_manager == Some(manager) => rest,
        _ => &words[..],
    };
    let is_known = match *words {
        ["cp", from, to] => {
            return exists(from)
                && pattern!("example|sample|template|dist").is_match(from)
                && !to.starts_with(['/', '~']);
        }
        [manager @ ("npm" | "pnpm" | "yarn" | "bun"), ref rest @ ..] => {
            packages.npm.is_object()
                && scripts::javascript_manager(sources).unwrap_or("npm") == manager
                && match *rest {
                    [] => manager == "yarn",
                    ["install" | "i" | "ci", ref rest @ ..] => only_flags(rest),
                    ["run", name, ..] => has_script(name),
                    [name, ..] => {
                        has_script(name) && (manager != "npm" || among("test start", name))
                    }
                }
        }
        [runner @ ("make" | "just"), ref rest @ ..] => {
            let targets = scripts::targets(sources, runner);
            let is_target = |name: &&str| name.contains('=') || targets.iter().any(|it| it == name);
            !targets.is_empty()
                && rest.iter().all(is_target)
                && (runner == "make" || !rest.is_empty())
                && !rest.contains(&"install")
        }
        ["cargo", verb, ..] => {
            sources.has("Cargo.toml") && among("build test run check clippy fmt bench doc", verb)
        }
        ["go", verb, ..] => sources.has("go.mod") && among("build test run vet generate mod", verb),
        ["pip" | "pip3", "install", ref rest @ ..]
        | ["python" | "python3", "-m", "pip", "install", ref rest @ ..] => {
            let is_here =
                |word: &&str| word.starts_with(".[") || *word == "." || word.ends_with(".txt");
            is_python
                && python_manager.is_none()
                && rest.iter().any(is_here)
                && rest.iter().all(|it| is_here(it) || it.starts_with('-'))
        }
        [manager, "sync" | "install", ..] if among("uv poetry pdm pipenv", manager) => {
            python_manager == Some(manager)
        }
        ["python" | "python3", "-m", tool, ..] => is_python_tool(tool),
        [
            "python" | "python3" | "node" | "bash" | "sh" | "ruby" | "php" | "ansible-playbook",
            file,
            ..,
        ] => exists(file),
        ["docker", "compose", ref rest @ ..] | ["docker-compose", ref rest @ ..] => {
            matches!(*rest, ["up" | "build" | "pull", ..])
                && evidence.compose().is_some_and(|text| {
                    rest[1..]
                        .iter()
                        .all(|it| it.starts_with('-') || text.contains(&format!(" {it}:")))
                })
        }
        ["docker", "build", .., "."] => sources.has("Dockerfile"),
        ["bundle", "install" | "exec", ..] => sources.has("Gemfile"),
        ["composer", "install"] => sources.has("composer.json"),
        ["mvn", ..] => sources.has("pom.xml"),
        ["mix", "deps.get" | "compile" | "test"] => sources.has("mix.exs"),
        ["cmake", ..] => sources.has("CMakeLists.txt"),
        ["mdbook", "build" | "serve" | "test", ..] => sources.has("book.toml"),
        ["terraform", "init" | "validate" | "plan"] => sources.has("main.tf"),
        [program, ..] if program.contains('/') || program.ends_with(".py") => {
            sources.root.join(program).is_file()
        }
        [tool, ..] => is_python_tool(tool),
        [] => false,
    };
    let is_risky = pattern!(r"\b(deploy|publish|release$|reset|clean|destroy|uninstall|prod)\b")
        .is_match(&command.replace("--release", ""));
    is_known && are_paths_real && !is_risky
}

fn job(command: &str) -> Job {
    let command = &*pattern!(r"^(\w+=\S* )+").replace(command, "");
    let jobs = [
        (
            pattern!(
                r"\b(install|sync|setup|bootstrap|init|deps|migrate|download)\b|^cp |^yarn$|^\w+ (ci|i)$"
            ),
            Job::SetUp,
        ),
        (pattern!(r"\b(test|tests|pytest|tox|nox|rspec|coverage|e2e)\b"), Job::Test),
        (
            pattern!(
                r"\b(lint|check|typecheck|clippy|vet|fmt|format|prettier|ruff|mypy|pre-commit)\b"
            ),
            Job::Lint,
        ),
        (pattern!(r"\b(build|compile|html|generate|cmake|configure)\b|^make$"), Job::Build),
    ];
    jobs.into_iter().find(|(words, _)| words.is_match(command)).map_or(Job::Run, |(_, job)| job)
}
