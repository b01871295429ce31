//! The package managers of a project, and the commands that a toolchain gives every project.

use agentsmap_analysis::signatures;
use agentsmap_db::config_file::parse_jsonc;
use agentsmap_packages::workspace::PNPM_FILE;
use agentsmap_text::LOCK_FILES;

use super::code::is_product;
use super::packages::Packages;
use super::python;
use crate::sources::Sources;

pub const COMPOSE_UP: &str = "docker compose up";

pub fn standard(sources: &Sources, packages: &Packages) -> Vec<String> {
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
        (
            sources.has("mkdocs.yml") && !sources.files.iter().any(|it| is_product(it)),
            "mkdocs build",
        ),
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
