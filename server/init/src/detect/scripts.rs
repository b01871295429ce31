//! The commands that a project's own files define.

use agentsmap_analysis::signatures;
use agentsmap_db::config_file::parse_jsonc;
use agentsmap_text::tasks::Runner;

use super::Evidence;
use crate::sources::Sources;

const USUAL: &str = "setup bootstrap init deps build html test lint typecheck type-check check fmt format dev serve";
const JAVASCRIPT_LOCKS: &[(&str, &str)] = &[
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("pnpm-lock.yaml", "pnpm"),
    ("pnpm-workspace.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("package-lock.json", "npm"),
];
const PYTHON_LOCKS: &[(&str, &str)] = &[
    ("uv.lock", "uv"),
    ("poetry.lock", "poetry"),
    ("pdm.lock", "pdm"),
    ("Pipfile.lock", "pipenv"),
];

/// The project's scripts first, then what its toolchain gives every project.
pub fn defined(evidence: &Evidence<'_>) -> Vec<String> {
    let Evidence { sources, packages, .. } = evidence;
    let mut commands = Vec::new();
    for runner in ["just", "make"] {
        let targets = targets(sources, runner);
        let usual = USUAL.split(' ').filter(|name| targets.iter().any(|it| it == name));
        commands.extend(usual.map(|name| format!("{runner} {name}")));
    }
    if packages.npm.is_object() {
        let manager = javascript_manager(sources).unwrap_or("npm");
        if ["dependencies", "devDependencies", "workspaces"]
            .iter()
            .any(|key| !packages.npm[key].is_null())
        {
            commands.push(format!("{manager} install"));
        }
        let script = |name: &str| packages.npm["scripts"][name].as_str();
        let start = script("dev").is_none().then_some("start");
        let names = USUAL
            .split(' ')
            .chain(start)
            .filter(|name| script(name).is_some_and(|it| !it.contains("no test specified")));
        commands.extend(names.map(|name| format!("{manager} run {name}")));
    }
    let manager = python_manager(sources);
    match manager {
        Some("uv") => commands.push("uv sync".to_owned()),
        Some(manager) => commands.push(format!("{manager} install")),
        None if sources.has("requirements.txt") => {
            commands.push("pip install -r requirements.txt".to_owned())
        }
        None if sources.has("setup.py") || packages.python["build-system"].is_object() => {
            commands.push("pip install -e .".to_owned())
        }
        None => {}
    }
    let has_pytest = sources.has("pytest.ini")
        || (sources.files.iter().any(|file| pattern!(r"(^|/)test_\w+\.py$").is_match(file))
            && sources.manifests.iter().any(|manifest| manifest.text.contains("pytest")));
    let has_tox =
        manager.is_none() && sources.manifest("tox.ini").is_some_and(|it| it.contains("[testenv"));
    let pytest = manager.map_or("pytest".to_owned(), |manager| format!("{manager} run pytest"));
    let all = if packages.cargo["workspace"]["members"].is_array() { " --workspace" } else { "" };
    let (cargo_build, cargo_test) = (format!("cargo build{all}"), format!("cargo test{all}"));
    let standard = [
        (has_pytest && !has_tox, pytest.as_str()),
        (has_tox, "tox"),
        (sources.manifest("Cargo.toml").is_some(), &cargo_build),
        (sources.manifest("Cargo.toml").is_some(), &cargo_test),
        (sources.has("go.mod"), "go build ./..."),
        (
            sources.has("go.mod") && sources.files.iter().any(|it| it.ends_with("_test.go")),
            "go test ./...",
        ),
        (sources.has("Gemfile"), "bundle install"),
        (sources.has("Gemfile") && sources.has(".rspec"), "bundle exec rspec"),
        (sources.has("composer.json"), "composer install"),
        (sources.has("gradlew"), "./gradlew build"),
        (sources.has("pom.xml"), if sources.has("mvnw") { "./mvnw test" } else { "mvn test" }),
        (sources.has("mix.exs"), "mix test"),
        (sources.has("Package.swift"), "swift build"),
        (sources.has("book.toml"), "mdbook build"),
        (sources.has("mkdocs.yml") && evidence.code.count == 0, "mkdocs build"),
    ];
    for (_, command) in standard.into_iter().filter(|(applies, _)| *applies) {
        let is_wrapped = |job| {
            command.contains(job)
                && ["make", "just"].iter().any(|it| commands.contains(&format!("{it} {job}")))
        };
        if !is_wrapped("test") && !is_wrapped("build") {
            commands.push(command.to_owned());
        }
    }
    commands
}

/// Returns the package manager that the project names, or whose lock file it has.
pub fn package_manager(sources: &Sources) -> Option<&'static str> {
    match (python_manager(sources), javascript_manager(sources)) {
        (Some(only), None) | (None, Some(only)) => Some(only),
        _ => None,
    }
}

pub fn python_manager(sources: &Sources) -> Option<&'static str> {
    PYTHON_LOCKS.iter().find(|(lock, _)| sources.has(lock)).map(|(_, name)| *name)
}

/// A workspace's member has its lock file further up, in the same repository.
pub fn javascript_manager(sources: &Sources) -> Option<&'static str> {
    let own = sources.manifest("package.json")?;
    let top = sources.root.ancestors().position(|folder| folder.join(".git").exists());
    let chosen = sources.root.ancestors().take(top.unwrap_or(2) + 1).find_map(|folder| {
        let package = crate::sources::read_inside(folder, "package.json").ok()?;
        let package = parse_jsonc(&package.text).unwrap_or_default();
        let named = package["packageManager"].as_str().and_then(|it| it.split('@').next());
        let named = JAVASCRIPT_LOCKS.iter().find(|(_, name)| named == Some(name));
        let locked = || JAVASCRIPT_LOCKS.iter().find(|(lock, _)| folder.join(lock).exists());
        named.or_else(locked).map(|(_, name)| *name)
    });
    chosen.or_else(|| {
        let package = parse_jsonc(own).unwrap_or_default();
        let depends_on = |name: &str| {
            ["dependencies", "devDependencies"].iter().any(|key| package[key][name].is_string())
        };
        let framework = signatures()
            .find(|it| depends_on(it.package) || it.configs.iter().any(|name| sources.has(name)));
        framework?.package_manager
    })
}

/// Lists the tasks of `make` or `just`. A recipe that needs arguments is left out.
pub fn targets(sources: &Sources, runner: &str) -> Vec<String> {
    let runner = if runner == "make" { Runner::Make } else { Runner::Just };
    let text = runner.file_names().iter().find_map(|name| sources.manifest(name));
    let tasks = runner.tasks(text.unwrap_or_default()).list.into_iter();
    tasks.filter(|task| !task.needs_arguments).map(|task| task.name.to_owned()).collect()
}
