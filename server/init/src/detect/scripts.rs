//! The commands that a project's own files define.

use agentsmap_analysis::signatures;
use agentsmap_db::config_file::parse_jsonc;
use agentsmap_packages::workspace::PNPM_FILE;
use agentsmap_text::LOCK_FILES;
use agentsmap_text::tasks::Runner;

use super::{Evidence, python};
use crate::sources::Sources;

/// Of names with `|` between them, the first that exists. A colon stands for any separator.
const USUAL: &str = "setup|bootstrap|deps db:up|db:start db:migrate|prisma:migrate|migrate|db:push db:seed|seed \
    build|html dev|serve|start|run test|tests|test:unit lint typecheck|type:check check";

/// The usual tasks of `just`, `make` and `mise`, and the usual scripts of package.json.
pub fn tasks(Evidence { sources, packages, .. }: &Evidence<'_>) -> Vec<String> {
    let mise = ["mise.toml", ".mise.toml"]
        .iter()
        .find_map(|it| sources.open(it)?.text.parse::<toml::Table>().ok());
    let mise = mise.and_then(|it| Some(it.get("tasks")?.as_table()?.keys().cloned().collect()));
    let scripts = packages.npm["scripts"].as_object().into_iter().flatten();
    let scripts = scripts
        .filter(|(_, body)| body.as_str().is_some_and(|it| !it.contains("no test specified")));
    let runners: [(String, Vec<String>); 4] = [
        (
            format!("{} run", javascript_manager(sources).unwrap_or("npm")),
            scripts.map(|(name, _)| name.clone()).collect(),
        ),
        ("just".to_owned(), targets(sources, "just")),
        ("make".to_owned(), targets(sources, "make")),
        ("mise run".to_owned(), mise.unwrap_or_default()),
    ];
    let mut commands = Vec::new();
    for (runner, names) in runners {
        let first = |choices: &str| {
            choices
                .split('|')
                .find_map(|it| names.iter().find(|name| name.replace(['-', '_'], ":") == it))
        };
        commands.extend(
            USUAL.split_whitespace().filter_map(first).map(|name| format!("{runner} {name}")),
        );
    }
    commands
}

/// What its toolchain gives every project.
pub fn standard(evidence: &Evidence<'_>) -> Vec<String> {
    let Evidence { sources, packages, .. } = evidence;
    let mut commands = python::commands(sources, &packages.python);
    if ["dependencies", "devDependencies", "workspaces"]
        .iter()
        .any(|key| !packages.npm[key].is_null())
    {
        commands.push(format!("{} install", javascript_manager(sources).unwrap_or("npm")));
    }
    let all = if packages.cargo["workspace"]["members"].is_array() { " --workspace" } else { "" };
    let (cargo_build, cargo_test) = (format!("cargo build{all}"), format!("cargo test{all}"));
    let standard = [
        (sources.manifest("Cargo.toml").is_some(), "cargo fetch"),
        (sources.manifest("Cargo.toml").is_some(), cargo_build.as_str()),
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
        (sources.has("gradlew"), "./gradlew test"),
        (sources.has("pom.xml"), if sources.has("mvnw") { "./mvnw test" } else { "mvn test" }),
        (sources.has("mix.exs"), "mix test"),
        (sources.has("Package.swift"), "swift build"),
        (sources.has("book.toml"), "mdbook build"),
        (sources.has("mkdocs.yml") && evidence.code.count == 0, "mkdocs build"),
    ];
    commands.extend(standard.into_iter().filter(|it| it.0).map(|it| it.1.to_owned()));
    commands
}

/// Returns the package manager that the project names, or whose lock file it has.
pub fn package_manager(sources: &Sources) -> Option<&'static str> {
    match (python::manager(sources), javascript_manager(sources)) {
        (Some(only), None) | (None, Some(only)) => Some(only),
        _ => None,
    }
}

/// A workspace's member has its lock file further up, in the same repository.
pub fn javascript_manager(sources: &Sources) -> Option<&'static str> {
    let own = sources.manifest("package.json")?;
    let top = sources.root.ancestors().position(|folder| folder.join(".git").exists());
    let chosen = sources.root.ancestors().take(top.unwrap_or(2) + 1).find_map(|folder| {
        let package = crate::sources::read_inside(folder, "package.json").ok()?;
        let package = parse_jsonc(&package.text).unwrap_or_default();
        let named = package["packageManager"].as_str().and_then(|it| it.split('@').next());
        let named = LOCK_FILES.iter().find(|(_, name)| named == Some(name));
        let mut signs = [(PNPM_FILE, "pnpm")].iter().chain(&LOCK_FILES);
        let locked = || signs.find(|(file, _)| folder.join(file).exists());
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
